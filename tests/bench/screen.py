"""The app, on a pseudo-terminal at 120x36."""

import os
import random
import time
from itertools import pairwise
from statistics import median, quantiles
from unittest import mock

from charrnn.engine import load
from tests.bench.common import CORPORA, SHAKESPEARE, ours, repeated, row, scratch, train
from tests.bench.speeds import FIXED
from tests.terminal_app import TerminalApp

DOWN, LEFT, END, TAB = "\x1b[B", "\x1b[D", "\x1b[F", "\t"
F_KEYS = ("\x1bOP", "\x1bOQ", "\x1bOR", "\x1bOS", "\x1b[15~")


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
    """Seconds from a key to its result on screen."""
    began = time.perf_counter()
    app.type(key)
    return app.wait_for(shown) - began


def p95(values):
    return quantiles(values, n=20)[-1]


def start(seeds):
    """The first launch, with an empty home."""
    found = []
    for _ in range(5):
        with (
            mock.patch.dict(os.environ, CHARRNN_HOME=str(scratch(f"home-{time.time_ns()}"))),
            TerminalApp() as app,
        ):
            found.append([app.wait_for(text) - app.started for text in ("Generator", "live weights")])
    frame, text = (median(each) for each in zip(*found, strict=True))
    row("app: first frame", f"{frame:.2f} s", "within 0.3 s", frame <= 0.3)
    row("app: first text, on the first launch", f"{text:.2f} s", "within 1.5 s", text <= 1.5)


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
        "at least 90%",
        median(ratios) >= 0.9,
    )


def keys(seeds):
    with TerminalApp(SHAKESPEARE) as app:
        app.wait_for("live weights")
        knob, bars = p95(key_delays(app, 100)), p95(key_delays(app, 60, "at temperature"))
        frames = [when for when, piece in app.output(25) if "▌".encode() in piece]
    gaps = [1000 * (b - a) for a, b in pairwise(frames)]
    row("app: key to knob while training, 95th percentile", f"{knob:.0f} ms", "within 16 ms", knob <= 16)
    row("app: key to heatmap while training, 95th percentile", f"{bars:.0f} ms", "within 100 ms", bars < 100)
    row(
        "app: gap in the stream: median, 95th, longest",
        f"{median(gaps):.0f}, {p95(gaps):.0f}, {max(gaps):.0f} ms",
    )


def tabs(seeds):
    """Each is opened three times while it trains. The first time, it is also built."""
    shown = ("Generator", "Your piece", "reset", "What it wrote", "What to compare")
    with TerminalApp(SHAKESPEARE) as app:
        app.wait_for("live weights")
        app.idle(8)
        delays = []
        for place in (1, 2, 3, 4, 0) * 3:
            delays.append(1000 * timed(app, F_KEYS[place], shown[place]))
            app.idle(1)
    for name, some in (("the first time", delays[:4]), ("again", delays[4:])):
        figure = f"{median(some):.0f} ms, {max(some):.0f} ms"
        row(
            f"app: a tab opens while training, {name}: median, longest",
            figure,
            "within 100 ms",
            max(some) <= 100,
        )


def why(seeds):
    for name, arguments, most in (
        ("plain", ["brackets"], 0.2),
        ("starter", [CORPORA.parent / "small" / "leaves-of-grass.txt"], 0.5),
    ):
        with TerminalApp(*arguments) as app:
            app.wait_for("live weights")
            app.idle(4)
            timed(app, "4", "Its chance")
            delays = []
            for _ in range(9):
                app.idle(0.5)
                delays.append(timed(app, LEFT, "as it is"))
        row(
            f"app: why, while a {name} network trains",
            f"{median(delays):.2f} s",
            f"within {most} s",
            median(delays) <= most,
        )


def actions(seeds):
    """From each key to its result on screen, with a corpus of 1 MB and one of 10 MB."""
    steps = {
        "open the model and index its corpus": ("", "copied"),
        "help": ("?", "Keys and actions"),
        "open": ("\x1b[27uo", "Built in"),
        "edit the prime": ("\x1b[27up", "new line"),
        "why": ("\x1b[27u4", "Its chance"),
        "held-out text": ("h", "Held-out text"),
        "how far it remembers": (TAB, "Size of the gradient"),
        "search units": (TAB, "Where the unit"),
        "three temperatures": ("5\x1b[Z", "temperature 1.40"),
        "write": ("2", "Your piece"),
        "a line to choose": (TAB, "enter takes it"),
        "train more": (F_KEYS[0] + "t", "live weights"),
    }
    timings = {}
    for size in (1, 10):
        with TerminalApp(ours("train", repeated(size), "--time", 2, "--holdout", 0.01)["model"]) as app:
            for name, (pressed, shown) in steps.items():
                timings.setdefault(name, []).append(f"{timed(app, pressed, shown):.2f} s")
                app.idle(1)
    for name, both in timings.items():
        row(f"app: {name}, 1 and 10 MB", ", ".join(both))
    with TerminalApp(train(CORPORA / "names.txt", 3)["model"]) as app:
        app.wait_for("% in the list")
        row("app: 100 new items", f"{timed(app, '2', '100 new items'):.2f} s")
