"""Throughput, waiting time and memory of the commands."""

import subprocess
import sys
from contextlib import contextmanager
from statistics import median

from tests.bench.common import CORPORA, SHAKESPEARE, measure, ours, repeated, row, scratch, train, yardstick

FIXED = ("--hidden", 96, "--batch", 32)  # what 10 s gets on two cores, fixed so that throughputs compare


def sampling(seeds):
    model, length = train(SHAKESPEARE, 2, 0, "--hidden", 256)["model"], 200_000
    runs = [
        (yardstick("sample")["chars_per_second"], length / measure("sample", model, "--length", length)[0])
        for _ in seeds
    ]
    theirs, mine = map(median, zip(*runs, strict=True))
    figure = f"{mine:,.0f} / {theirs:,.0f} chars/s = {mine / theirs:.1f}"
    row("sample, 1×256, start-up included", figure, "at least 6", mine >= 6 * theirs)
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


@contextmanager
def busy_neighbour():
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as neighbour:
        try:
            yield
        finally:
            neighbour.kill()


def sharing(seeds):
    ratios = []
    for seed in seeds:
        idle = train(SHAKESPEARE, 10, seed, *FIXED)["chars_per_second"]
        with busy_neighbour():
            ratios.append(train(SHAKESPEARE, 10, seed, *FIXED)["chars_per_second"] / idle)
    row(
        "training while a program holds one core",
        f"{median(ratios):.0%} of idle",
        "at least 60%",
        median(ratios) >= 0.6,
    )
    model, text = train(SHAKESPEARE, 3)["model"], repeated(1)
    for command in (("score", model, text), ("train", SHAKESPEARE, "--steps", 200)):
        idle = measure(*command)[0]
        with busy_neighbour():
            row(f"  {command[0]}, idle and beside it", f"{idle:.1f} s, {measure(*command)[0]:.1f} s")


def large(seeds):
    sizes = (1, 10, 100)
    seconds, memory = zip(*(measure("info", repeated(size)) for size in sizes), strict=True)
    row(
        "reading 1, 10 and 100 MB",
        ", ".join(f"{each:.2f} s" for each in seconds),
        "linear",
        seconds[2] < 11 * seconds[1],
    )
    small, big = (measure("train", scratch(f"{size}mb.txt"), "--time", 5, *FIXED) for size in (1, 100))
    for what, extra in (("reading", memory[2] - memory[0]), ("training on", big[1] - small[1])):
        each = extra * 2**20 / 99e6
        row(
            f"{what} 100 MB: peak memory beyond 1 MB's",
            f"{each:.1f} bytes a character",
            "at most 8",
            each <= 8,
        )
    row("train --time 5s, start to exit, on 1 MB and 100 MB", f"{small[0]:.1f} s, {big[0]:.1f} s")


def commands(seeds):
    """Every command, on a model of 150 kB of text and on one of 11 MB."""
    seconds = median(measure("--help")[0] for _ in range(5))
    row("--help", f"{seconds:.2f} s", "within 0.3 s", seconds <= 0.3)
    timings = {}
    for corpus in (CORPORA / "alice.txt", repeated(11)):
        model, text = ours("train", corpus, "--time", 5)["model"], scratch("sample.txt")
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
            "export .html": ("export", model, "--force", "-o", scratch("x.html")),
            "resume --steps 1": ("resume", model, "--steps", 1),
        }
        for name, arguments in calls.items():
            timings.setdefault(name, []).append(f"{measure(*arguments)[0]:.2f} s")
    for name, both in timings.items():
        row(f"{name}, small and large corpus", ", ".join(both))
