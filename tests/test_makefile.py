"""Which PyTorch `make` installs. Every program that it would call is a stand-in, so nothing is fetched."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(
    not (shutil.which("make") and shutil.which("timeout")) or Path("/dev/nvidia0").exists(),
    reason="needs make and timeout, on a machine with no NVIDIA GPU",
)
ORDINARY = "install -c constraints.txt -e ."


def installs(system="Linux", has_gpu=False, fails_on="nothing"):
    """The installs that `make run` asks of pip, if it is run twice."""
    programs = {
        "pip": f'echo "$*" >> asked; case "$*" in *{fails_on}*) exit 1;; esac',
        "python": "",
        "charrnn-tui": "",
        "uname": f"echo {system}",
        "nvidia-smi": f"exit {0 if has_gpu else 9}",
    }
    folder = Path(".venv/bin").resolve()
    folder.mkdir(parents=True)
    for name, script in programs.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    for name in ("pyproject.toml", "constraints.txt", ".venv/pyvenv.cfg"):
        Path(name).touch()
    for _ in range(2):
        command = ["make", "-f", Path(__file__).parents[1] / "Makefile", "run"]
        subprocess.run(command, env={"PATH": f"{folder}:{os.environ['PATH']}"}, check=True)
    return [line for line in Path("asked").read_text().splitlines() if line.startswith("install")]


def test_linux_without_a_gpu_gets_the_pinned_cpu_build_first():
    torch, rest = installs()
    assert "constraints.txt torch" in torch and torch.endswith("/whl/cpu") and rest == ORDINARY


def test_any_cpu_build_will_do_where_the_pinned_one_is_missing():
    _, torch, rest = installs(fails_on="constraints.txt?torch")
    assert "constraints" not in torch and torch.endswith("/whl/cpu") and rest == ORDINARY


@pytest.mark.parametrize("machine", [{"has_gpu": True}, {"system": "Darwin"}, {"fails_on": "/whl/cpu"}])
def test_a_gpu_another_system_or_no_answer_gets_the_ordinary_build(machine):
    assert installs(**machine) == [ORDINARY]
