"""The `charrnn-tui` command. Each command imports what it needs when it runs, so that `--help` is instant."""

import errno
import io
import os
import sys
from typing import Annotated, Any

from cyclopts import App, CycloptsError, Parameter

from charrnn.engine.common.errors import CharRNNError, reason
from charrnn.tui.cli import explain, manage, query, share, train, write
from charrnn.tui.cli.output import notify


def _version() -> str:
    from importlib.metadata import version

    return version("charrnn-tui")


cli = App(
    name="charrnn-tui",
    help="Train a character-level RNN on any text, watch it learn, look inside it and steer what it writes.",
    version=_version,
    help_format="plaintext",
    default_parameter=Parameter(negative=(), show_default=False),
    suppress_keyboard_interrupt=False,
    result_action="return_int_as_exit_code_else_zero",
)
_MODULES: tuple[Any, ...] = (train, write, query, explain, share, manage)
for order, command in enumerate(command for module in _MODULES for command in module.COMMANDS):
    cli.command(command, sort_key=order)


@cli.default
def app(
    *sources: Annotated[
        str,
        Parameter(
            name="CORPUS|MODEL", help="Files, a folder or a catalogue name to train on, or a model to open."
        ),
    ],
    output: train.Output = None,
    force: train.Force = False,
    parent: train.Parent = None,
    options: train.Flags = train.DEFAULTS,
) -> None:
    """Open the app."""
    from charrnn.engine.api.names import kind_of, resume_command

    if source := next((each for each in sources if not kind_of(each)), None):
        raise CharRNNError(
            f"{source} is not a command, a file or a saved run. See --help, or `charrnn-tui list`"
        )
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise CharRNNError("The app needs a terminal. In a script, use the commands that --help lists")
    from charrnn.tui.app.launch import launch

    if unfinished := launch(sources, options, parent, output, force):
        notify(f"The run is saved. To go on: {resume_command(unfinished)}")


def main(arguments: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # whatever the locale says
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        code: int = cli(arguments, print_error=False, exit_on_error=False)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except CycloptsError as error:
        error.verbose = False
        notify(f"charrnn-tui: {reason(error)} See --help.")
        return 2
    except (CharRNNError, OSError, MemoryError) as error:
        if _is_closed_pipe(error):  # the reader has had enough, as `head` does
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        notify(f"charrnn-tui: {reason(error).rstrip('.')}.")
        return 1
    return code


def _is_closed_pipe(error: Exception) -> bool:
    is_invalid_write = isinstance(error, OSError) and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and is_invalid_write)
