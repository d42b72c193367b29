"""Throughput, waiting time and memory of the commands."""

import gzip
import json
import zipfile
from statistics import median

from tests.bench.common import (
    CORPORA,
    SHAKESPEARE,
    measure,
    ours,
    repeated,
    row,
    scratch,
    train,
    yardstick,
)

FIXED = ("--hidden", 96, "--batch", 32)  # what 10 s gets on two cores, fixed so that throughputs compare


def sampling(seeds):
    length = 100_000
    for flags in (FIXED, ("--hidden", 256, "--ngrams", 0)):
        run = train(SHAKESPEARE, 2, 0, *flags)
        speed = median(length / measure("sample", run["model"], "--length", length)[0] for _ in seeds)
        row(f"sample, {run['network']}, start-up included", f"{speed:,.0f} chars/s")
    row("  the usual PyTorch loop, 1×256", f"{yardstick('sample')['chars_per_second']:,} chars/s")
    names = train(CORPORA / "names.txt", 3)["model"]
    for count in (100, 10_000):
        row(
            f"sample --count {count} --new-only",
            f"{measure('sample', names, '--count', count, '--new-only')[0]:.2f} s",
        )


def scoring(seeds):
    run = train(SHAKESPEARE, 10)
    seconds, memory = zip(*(measure("score", run["model"], repeated(size)) for size in (1, 11)), strict=True)
    trained = run["chars_per_second"]
    for what, speed in (
        ("score 1 MB, start-up included", 1e6 / seconds[0]),
        ("  each further MB", 1e7 / (seconds[1] - seconds[0])),
    ):
        row(what, f"{speed:,.0f} / {trained:,} chars/s = {speed / trained:.1f}", "above 1", speed > trained)
    row(
        "  peak memory at 1 MB and 11 MB",
        f"{memory[0]:.0f} MB, {memory[1]:.0f} MB",
        "flat",
        memory[1] < 1.1 * memory[0],
    )


def commands(seeds):
    """Every command, on a model of 150 kB of text and on one of 11 MB."""
    seconds = median(measure("--help")[0] for _ in range(5))
    row("--help", f"{seconds:.2f} s", "within 0.3 s", seconds <= 0.3)
    timings = {}
    for corpus in (CORPORA / "alice.txt", repeated(11)):
        model, text = ours("train", corpus, "--time", 2, "--scratch")["model"], scratch("sample.txt")
        text.write_text(corpus.read_text()[:20_000])
        calls = {
            "info MODEL": ("info", model),
            "info --counting": ("info", model, "--counting"),
            "list": ("list",),
            "notes": ("notes", model),
            "sample": ("sample", model),
            "predict": ("predict", model, "--prime", "The"),
            "score 20 kB": ("score", model, text),
            "neurons": ("neurons", model, corpus, "--like", "line-position"),
            "copies 20 kB": ("copies", model, text),
            "export .safetensors": ("export", model, "--force", "-o", scratch("x.safetensors")),
            "suggest": ("suggest", model, "--prime", "The"),
            "gates": ("gates", model, text),
            "text": ("text", corpus),
            "export .npz": (
                "export",
                model,
                "--force",
                "--text",
                text.read_text()[:2000],
                "-o",
                scratch("x.npz"),
            ),
            "export .svg": ("export", model, "--force", "-o", scratch("x.svg")),
            "export .html": ("export", model, "--force", "-o", scratch("x.html")),
            "resume --steps 1": ("resume", model, "--steps", 1),
        }
        for name, arguments in calls.items():
            timings.setdefault(name, []).append(f"{measure(*arguments)[0]:.2f} s")
    for name, both in timings.items():
        row(f"{name}, small and large corpus", ", ".join(both))


def orders(seeds):
    first_names = (CORPORA / "names.txt").read_text().split()
    longer = [f"{name}{ending}" for ending in ("", "ton", "ley", "ford") for name in first_names[:27_000]]
    for size, items in (("150", longer[::720]), ("100,000", longer)):
        (path := scratch(f"{size}.txt")).write_text("\n".join(items).title())
        model = ours("train", path, "--time", 4)["model"]
        for order in (
            ("--ends-with", "wick"),
            ("--prime", "Ka", "--min-length", 8, "--max-length", 9),
            ("--match", "or"),
        ):
            seconds = median(
                measure("sample", model, "--count", 100, "--min-distance", 2, *order)[0] for _ in seeds
            )
            row(
                f"100 names from {size}, {' '.join(map(str, order))}",
                f"{seconds:.2f} s",
                "under 2 s",
                seconds < 2,
            )


def readers(seeds):
    """Each kind of file with 1 MB of text, and with 10 MB."""
    paragraphs = [
        " ".join(each.split()) for each in SHAKESPEARE.read_text()[:1_000_000].replace("&", "").split("\n\n")
    ]
    word = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"

    def docx(path, texts):
        with (
            zipfile.ZipFile(CORPORA.parent / "inputs/story.docx") as model,
            zipfile.ZipFile(path, "w") as new,
        ):
            body = "".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in texts)
            for name in model.namelist():
                new.writestr(
                    name,
                    f"<w:document xmlns:w='{word}'><w:body>{body}</w:body></w:document>"
                    if "word" in name
                    else model.read(name),
                )

    writers = {
        "txt": lambda path, texts: path.write_text("\n\n".join(texts)),
        "txt.gz": lambda path, texts: path.write_bytes(gzip.compress("\n\n".join(texts).encode(), 1)),
        "csv": lambda path, texts: path.write_text(
            "".join(f'{n},"{text}"\n' for n, text in enumerate(texts))
        ),
        "json": lambda path, texts: path.write_text(json.dumps([{"id": 1, "text": text} for text in texts])),
        "srt": lambda path, texts: path.write_text(
            "".join(f"1\n00:00:01,000 --> 00:00:02,000\n{text}\n\n" for text in texts)
        ),
        "html": lambda path, texts: path.write_text("".join(f"<p>{text}</p>" for text in texts)),
        "rtf": lambda path, texts: path.write_text("{\\rtf1 " + "\\par ".join(texts) + "}"),
        "docx": docx,
    }
    for ending, write in writers.items():
        seconds = []
        for times in (1, 10):
            write(path := scratch(f"{times}.{ending}"), paragraphs * times)
            seconds.append(measure("info", path)[0])
        row(
            f"reading .{ending}, 1 and 10 MB",
            "{:.2f} s, {:.2f} s".format(*seconds),
            "linear",
            seconds[1] < 11 * seconds[0],
        )
