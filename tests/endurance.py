"""Rough treatment. The suite runs a little of each; `make endurance` runs them at length."""

import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from charrnn.engine.common.places import home
from charrnn.engine.storage import model_file
from tests.terminal_app import TerminalApp

# Trains with a save always under way, so that most kills land in one.
_SAVING = """
import sys
from charrnn.engine import train
from charrnn.engine.training import autosave
autosave._SOONEST_SAVE = autosave._LATEST_SAVE = 0
train("sums", sys.argv[1], steps=10**6, hidden=32, threads=1)
"""
_ARROWS = ["\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"]
_KEYS = [
    *"+-= ptmos?12345123451ehrnzvfwlcud*",
    *"\x1a\x12\x0f\x0e\x7f\t",
    "\t",
    "\r",
    "\r",
    "\x1b[Z",
    "\x13",
    "\x10",
    "\x1bOQ",
    "\x1b[3~",
    *_ARROWS * 3,
]


def kill_at_random(folder, seed):
    """The steps in the model that a killed run left behind."""
    path = Path(folder, f"killed-{seed}.safetensors")
    with subprocess.Popen([sys.executable, "-c", _SAVING, path]) as process:
        while not path.exists() and process.poll() is None:
            time.sleep(0.005)
        time.sleep(random.Random(seed).uniform(0, 0.6))
        process.kill()
    assert process.returncode == -9
    return model_file.read(path, resume=True)[0].progress.steps


def _answers(app):
    """Whether the help opens. Keys typed while a dialog is closing go to the dialog, so it may take a few tries."""
    for _ in range(15):
        app.type("\x1b[27u")
        app.idle(0.1)
        app.type("\x10")
        with suppress(TimeoutError):
            return app.wait_for("─ Keys", seconds=2)
    return None


def stress(seconds, seed):
    """Random keys, clicks, resizes and corpus switches during training. Returns memory in MB, now and then.

    A 0 in it marks each launch: the app is opened again if the keys make it quit.
    """
    rng, memory, size = random.Random(seed), [0], (100, 30)
    home().mkdir(exist_ok=True)
    (home() / "downloads").touch()  # a file in the folder's place, so that no key reaches the network
    Path("words.txt").write_text("a [/] few\x1b 字 words, " * 300, encoding="utf-8")
    Path("table.csv").write_text("id,name\n" + "".join(f"{n},item {n}\n" for n in range(300)))
    with TerminalApp("sums", "--hidden", 32, "--rows", 4096, "--threads", 1, size=size) as app:
        app.wait_for("live weights")
        until = time.monotonic() + seconds
        while time.monotonic() < until:
            for _ in range(40):
                roll = rng.random()
                if roll < 0.03:
                    app.resize(*(size := (rng.randint(20, 200), rng.randint(6, 60))))
                elif roll < 0.15:
                    button, x, y = (
                        rng.choice([0, 0, 64, 65]),
                        rng.randint(1, size[0]),
                        rng.randint(1, size[1] - 1),
                    )
                    app.type(f"\x1b[<{button};{x};{y}M\x1b[<{button};{x};{y}m")
                else:
                    app.type("\x1b[27u" if roll < 0.35 else rng.choice(_KEYS))
                app.idle(0.03)
            for keys in ["\x1b[27u"] * 4 + ["o", rng.choice(["words.txt", "table.csv"]) + "\r"] * (
                rng.random() < 0.3
            ):
                app.type(keys)
                app.idle(0.1)
            if not _answers(app):
                assert app.process.poll() is not None, f"the app has hung at {size}"
                break  # a click may land on quit
            app.type("\x1b[27u")
            memory.append(app.usage.memory_info().rss >> 20)
        assert app.quit() == 0, app.tail.decode(errors="replace")
        assert app.modes() == app.modes_before and b"\x1b[?1049l" in app.tail
    return memory + (stress(left, seed + 100) if (left := until - time.monotonic()) > 0 else [])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        # Deep down, so that random keys in the Open dialog do not climb out among other files.
        (folder := Path(scratch, *"abcdefghijkl")).mkdir(parents=True)
        os.chdir(folder)
        os.environ["CHARRNN_HOME"] = scratch
        if "kill" in sys.argv:
            steps = [kill_at_random(scratch, seed) for seed in range(100)]
            print(f"100 kills left 100 models that open, at steps {min(steps)} to {max(steps)}")
        if "stress" in sys.argv:
            memory = stress(600, seed=int(os.environ.get("SEED", 0)))
            minutes = [max(memory[n * len(memory) // 10 : (n + 1) * len(memory) // 10]) for n in range(10)]
            print(f"No crash in 10 minutes and {memory.count(0)} launches. Peak MB by minute: {minutes}")
