"""The installed command, in processes and terminals of its own."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from charrnn.engine import load, runs, train
from charrnn.engine.storage import paths, saved_runs
from charrnn.engine.storage.notes import read_notes
from charrnn.tui.cli.output import progress_bar
from tests import endurance
from tests.conftest import SMALL, SMALL_FLAGS
from tests.terminal_app import COMMAND, TerminalApp, until

ENDLESS = ["--steps", "1000000", *SMALL_FLAGS]


@pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")
@pytest.mark.parametrize("ending", ["q", "a closed terminal"])
def test_the_app_in_tmux_saves_its_run_on_the_way_out(prose, ending):
    def tmux(*words):
        return subprocess.run(
            ["tmux", "-u", "-S", "tmux.sock", "-f", os.devnull, *words], capture_output=True, text=True
        ).stdout

    command = shlex.join([COMMAND, str(prose), *ENDLESS])
    tmux(
        "new",
        "-d",
        "-x",
        "80",
        "-y",
        "24",
        f"{command}; echo $? > code" if ending == "q" else f"exec {command}",
    )
    try:
        until(lambda: re.search(r"train +0\.\d", tmux("capture-pane", "-p")))
        tmux("send-keys", "+")
        until(lambda: "temperature 0.85" in tmux("capture-pane", "-p"))
        if ending == "q":
            tmux("send-keys", "q")
            until(lambda: Path("code").exists() and Path("code").read_text())
            assert Path("code").read_text() == "0\n"
    finally:
        tmux("kill-server")
    until(lambda: not list(paths.run_path("x").parent.glob(".*")))  # the lock is given up after the last save
    assert load("prose-1").record.progress.train_loss < 1


def wait_for_training(app):
    app.wait_for("live weights")
    app.idle(1.5)  # the stream starts just before the first step


def test_a_terminal_that_vanishes_ends_the_app_and_frees_the_run(cli, prose):
    with TerminalApp(prose, *ENDLESS) as app:
        wait_for_training(app)
        app.hang_up()
        assert app.process.wait(60) == 0
    assert cli("resume", "prose-1", "--steps", 1, "--json").json["steps"] > 1


def test_a_failed_save_is_a_failure_even_with_no_terminal_to_tell(prose):
    with TerminalApp(prose, "-o", "stick/run.safetensors", *ENDLESS) as app:
        wait_for_training(app)
        shutil.rmtree("stick")
        app.hang_up()
        assert app.process.wait(60) == 1
    assert runs()[0].startswith("rescued")


def test_the_app_draws_when_its_errors_go_to_a_file(model, monkeypatch):
    monkeypatch.setattr("tests.terminal_app.COMMAND", "sh")
    with TerminalApp("-c", f"exec {shlex.join([COMMAND, str(model.path)])} 2>err.log") as app:
        app.wait_for("best weights")
        assert app.quit() == 0
    assert not Path("err.log").read_text()


@pytest.mark.parametrize("ending", ["ctrl-c", "hang-up", "SIGHUP"])
def test_nothing_typed_is_lost(model, ending):
    with TerminalApp(model.path) as app:
        app.wait_for("best weights")
        app.type("2my last words" + "\x03" * (ending == "ctrl-c"))
        if ending != "ctrl-c":
            app.wait_for("my last words")
            app.hang_up() if ending == "hang-up" else app.process.send_signal(signal.SIGHUP)
        until(lambda: (ending != "hang-up" and app.idle(0.05)) or app.process.poll() is not None)
    assert read_notes(model.record.id).pieces[-1].text == "my last words"


def test_sigterm_saves_the_app_and_restores_the_terminal(prose):
    with TerminalApp(prose, *ENDLESS) as app:
        wait_for_training(app)
        app.process.terminate()
        until(lambda: app.idle(0.05) or app.process.poll() is not None)
        assert app.process.returncode == 0 and app.modes() == app.modes_before
    assert load("prose-1").record.progress.steps > 0


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_saves_and_prints_how_to_resume(prose, stop):
    command = [COMMAND, "train", prose, *ENDLESS]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL)
    ) as process:
        while "weights" not in process.stderr.readline():  # which it says once it can save
            assert process.poll() is None
        process.send_signal(stop)
        said = process.stderr.read()
    steps = load("prose-1").record.progress.steps
    assert process.returncode == 128 + stop
    assert said == f"Saved at step {steps}. To go on: charrnn-tui resume prose-1\n"


@pytest.mark.parametrize("seed", [0, 2, 5])
def test_kill_9_leaves_a_model_that_opens_and_resumes(cli, seed):
    steps = endurance.kill_at_random(".", seed)
    assert cli("resume", f"killed-{seed}.safetensors", "--steps", 1, "--json").json["steps"] == steps + 1
    assert not list(Path().glob(".*"))


def test_random_keys_clicks_and_resizes_do_no_harm():
    assert any(endurance.stress(8, seed=0))
    assert all(load(path) for _, path in saved_runs.dated_paths())


def test_a_pipe_gets_real_utf_8_and_a_terminal_gets_no_escapes():
    Path("odd.txt").write_text("é😀\x1b[2J " * 30, encoding="utf-8")
    arguments = ["sample", train("odd.txt", steps=2, **SMALL).path, "--prime", "é😀\x1b[2J", "--length", "0"]
    piped = subprocess.run(
        [COMMAND, *arguments], capture_output=True, env={**os.environ, "LC_ALL": "C"}, check=True
    )
    assert piped.stdout.decode() == "é😀\x1b[2J"
    with TerminalApp(*arguments) as terminal:
        terminal.wait_for("é😀␛[2J")


def test_a_closed_pipe_ends_a_long_sample_quietly(model):
    command = [COMMAND, "sample", model.path, "--length", "1000000000", "--seed", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert len(process.stdout.read(100)) == 100
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize(
    ("imported", "absent"),
    [
        ("charrnn.tui.cli.main, charrnn.tui.app.launch", ["torch", "numpy"]),
        ("charrnn.engine.api.model, charrnn.engine.session.session", ["torch", "textual"]),
        ("charrnn.engine.api.training, charrnn.engine.network.lesson", ["textual"]),
    ],
)
def test_the_layers_stay_apart(imported, absent):
    code = f"import sys, {imported}; print([name for name in {absent} if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_a_mistyped_command_gets_one_line(cli):
    assert cli("trian").refused("trian", "--help")
    assert cli("train", "").refused("empty")
    assert cli("train", "hello", "--colour").refused("--colour")
    assert cli("train", "hello", "--time", "5s", "--steps", 5).refused("not both")


def test_names_that_start_with_a_tilde_are_ordinary_names(cli):
    Path("~draft.txt").write_text("a few words " * 9)
    assert cli("train", "~draft.txt", "-o", "~out.safetensors", "--steps", 1, *SMALL_FLAGS).code == 0
    assert cli("score", "~out.safetensors", "~draft.txt", "--json").json["characters"] == 108
    assert cli("export", "~out.safetensors", "-o", "~loss.csv").code == 0
    assert cli("~missing").refused("~missing")


def test_it_trains_without_what_only_linux_has():
    code = """
import os, platform, signal, torch
vars(os).pop("sched_getaffinity", None)
del signal.SIGHUP
platform.libc_ver = lambda *_: ("", "")
torch.backends.mkldnn.enabled = False
from charrnn.engine import train
print(train("hello", steps=300).sample("h", 4, temperature=0))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "hello\n"


def test_without_a_terminal_progress_is_logged_now_and_then(monkeypatch, capsys):
    now = [0]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    with progress_bar() as report:
        for now[0] in range(3600):
            report("training", now[0] / 3600)
    assert 10 < capsys.readouterr().err.count("% · training\n") < 40
