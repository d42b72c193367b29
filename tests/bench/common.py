"""Running ours and the yardstick as a user would, each in a process of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.terminal_app import COMMAND

CORPORA = Path(os.environ.get("CHARRNN_SHARED", Path(__file__).parents[3] / "shared")) / "corpora"
SHAKESPEARE = CORPORA / "shakespeare.txt"
# Run from a small process of its own, because a child's peak memory starts at its parent's.
_MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def scratch(name):
    return Path(os.environ["CHARRNN_HOME"], name)


def ours(*arguments):
    done = subprocess.run([COMMAND, *map(str, arguments), "--json"], capture_output=True, check=True)
    return json.loads(done.stdout)


def train(corpus, seconds, seed=0, *flags, scratch=True):
    """From scratch, unless asked otherwise."""
    flags += ("--scratch",) if scratch else ()
    return ours("train", corpus, "--holdout", 0.1, "--time", seconds, "--seed", seed, *flags)


def yardstick(*arguments):
    command = [sys.executable, Path(__file__).with_name("yardstick.py"), *map(str, arguments)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def measure(*arguments):
    """A command's wall-clock seconds and peak memory in MB."""
    seconds, peak = subprocess.check_output(
        [sys.executable, "-c", _MEASURE, COMMAND, *map(str, arguments)]
    ).split()
    return float(seconds), int(peak) / (2**20 if sys.platform == "darwin" else 2**10)


def repeated(megabytes):
    """Shakespeare over and over: right for timing and memory, and useless for losses."""
    path, text = scratch(f"{megabytes}mb.txt"), SHAKESPEARE.read_bytes()[:1_000_000]
    with path.open("wb") as file:
        file.writelines([text] * megabytes)
    return path


def row(what, figure, target="", met=None):
    print(f"{what:62}{figure:42}{target:24}{'' if met is None else 'met' if met else 'SHORT'}", flush=True)
