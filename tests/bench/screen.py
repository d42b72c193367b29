"""The app, on a pseudo-terminal at 120x36."""

import random
import time
from contextlib import ExitStack
from itertools import pairwise
from statistics import median, quantiles

from charrnn.engine import load
from tests.bench.common import CORPORA, SHAKESPEARE, ours, release, repeated, row, scratch, train
from tests.bench.speeds import FIXED, busy_neighbour
from tests.terminal_app import COMMAND, TerminalApp


def key_delays(app, presses, showing="temperature"):
    """Milliseconds from a key to the new temperature on screen. Ends where it began, at 0.80."""
    delays, rng = [], random.Random(0)
    for press in range(presses):
        app.idle(rng.uniform(0.05, 0.15))
        pressed = time.perf_counter()
        app.type("-" if press % 2 else "+")
        delays.append(1000 * (app.wait_for(f"{showing} {'0.80' if press % 2 else '0.85'}") - pressed))
    return delays


def timed(app, key, shown):
    began = time.perf_counter()
    app.type(key)
    return f"{app.wait_for(shown) - began:.2f} s"


def p95(values):
    return quantiles(values, n=20)[-1]


def start(seeds):
    times = {COMMAND: [], release(): []}
    for _ in range(5):
        for command, found in times.items():
            with TerminalApp(SHAKESPEARE, command=command) as app:
                found.append([app.wait_for(text) - app.started for text in ("Generator", "live weights")])
                found[-1].append(median(key_delays(app, 10)) / 1000)
    mine, theirs = ([median(each) for each in zip(*found, strict=True)] for found in times.values())
    for what, ours_took, they_took in zip(
        ("first frame", "first text", "key to knob"), mine, theirs, strict=True
    ):
        row(f"app: {what}: ours, 0.1.0", f"{ours_took:.3f} s, {they_took:.3f} s")


def busy(seeds):
    """Two busy programs start at a random moment. Beside them, two threads are owed half of two cores."""

    def speed(delay):
        model = scratch(f"{time.time_ns()}.safetensors")
        with (
            TerminalApp(SHAKESPEARE, "--time", 5, "-o", model, "--hidden", 96, "--batch", 64) as app,
            ExitStack() as neighbours,
        ):
            if delay is not None:
                app.idle(delay)
                for _ in range(2):
                    neighbours.enter_context(busy_neighbour())
            app.wait_for("best weights")
            app.quit()
        return load(model).record.chars_per_second

    rng, idle = random.Random(0), median(speed(None) for _ in seeds)
    shares = [speed(rng.uniform(0, 3)) / (idle / 2) for _ in range(20)]
    row(
        "app beside two busy programs: least and median of 20",
        f"{min(shares):.0%}, {median(shares):.0%} of its share",
        "at least 80%",
        min(shares) >= 0.8,
    )


def throughput(seeds):
    ratios = []
    for seed in seeds:
        alone, model = (
            train(SHAKESPEARE, 15, seed, *FIXED)["chars_per_second"],
            scratch(f"app-{seed}.safetensors"),
        )
        with TerminalApp(SHAKESPEARE, "--holdout", 0.1, "--time", 15, "-o", model, *FIXED) as app:
            app.wait_for("best weights")
            app.quit()
        ratios.append(load(model).record.chars_per_second / alone)
    row(
        "app: training, stream and heatmap live",
        f"{median(ratios):.0%} of train",
        "at least 85%",
        median(ratios) >= 0.85,
    )


def keys(seeds):
    with TerminalApp(SHAKESPEARE) as app:
        app.wait_for("live weights")
        knob, bars = p95(key_delays(app, 100)), p95(key_delays(app, 60, "at temperature"))
        frames = [when for when, piece in app.output(25) if "▌".encode() in piece]
    gaps = [1000 * (b - a) for a, b in pairwise(frames)]
    row("app: key to knob while training, 95th percentile", f"{knob:.0f} ms", "under 50 ms", knob < 50)
    row("app: key to heatmap while training, 95th percentile", f"{bars:.0f} ms", "within 100 ms", bars < 100)
    row(
        "app: gap in the stream: median, 95th, longest",
        f"{median(gaps):.0f}, {p95(gaps):.0f}, {max(gaps):.0f} ms",
    )


def rest(seeds):
    with TerminalApp(train(SHAKESPEARE, 3)["model"]) as app:
        app.wait_for("copied")
        app.type(" ")
        app.idle(2)
        app.usage.cpu_percent()
        app.idle(10)
        share = app.usage.cpu_percent()
    row("app: idle", f"{share:.1f}% of a core", "under 2%", share < 2)


def million(seeds):
    with TerminalApp(train(SHAKESPEARE, 3)["model"]) as app:
        app.wait_for("copied")
        marks = []
        for seconds in (10, 220):  # at 5,000 characters a second
            for key in "]]]]":
                app.type(key)
                app.idle(0.2)
            app.idle(seconds)
            for key in "[[[[":
                app.type(key)
                app.idle(0.2)
            marks.append((app.usage.memory_info().rss / 2**20, median(key_delays(app, 40))))
    (before, quick), (after, slow) = marks
    figure = f"{before:.0f} → {after:.0f} MB, key {quick:.0f} → {slow:.0f} ms"
    row("app: after a million characters", figure, "flat", after < 1.1 * before and slow < quick + 5)


def actions(seeds):
    """From each key to its result on screen, with a corpus of 1 MB and one of 10 MB."""
    steps = {
        "open the model and index its corpus": ([""], "copied"),
        "held-out text": ("g", "Held-out text"),
        "search units": (["i", "\x1b[B", "\x1b[B", "\r"], "Where the unit"),
        "next unit": ("n", "unit 0:"),
        "compare": ("x", "temperature 1.40"),
        "history": ("h", "all from the same"),
        "help": ("?", "Look inside"),
        "edit the prime": ("p", "new line"),
        "settings": ("e", "planner chooses"),
        "file picker": ("o", "Type a path"),
        "palette": ("\x10", "Commands"),
        "write": ("w", "Write together"),
        "train more": ("t", "training 0:"),
        "lesson": ("l", "updates: 0"),
    }
    timings = {}
    for size in (1, 10):
        with TerminalApp(ours("train", repeated(size), "--time", 2, "--holdout", 0.01)["model"]) as app:
            for name, (pressed, shown) in steps.items():
                for key in pressed[:-1]:
                    app.type(key)
                    app.idle(0.3)
                timings.setdefault(name, []).append(timed(app, pressed[-1], shown))
                app.type("\x1b")
                app.idle(0.5)
    for name, both in timings.items():
        row(f"app: {name}, 1 and 10 MB", ", ".join(both))
    with TerminalApp(train(CORPORA / "names.txt", 3)["model"]) as app:
        app.wait_for("% in the list")
        row("app: 100 new items", timed(app, "u", "100 new items"))
        app.type("s")
        app.idle(0.5)
        app.type(str(scratch("picture.svg")))
        app.idle(2)
        row("app: a picture of the screen", timed(app, "\r", "Saved"))
