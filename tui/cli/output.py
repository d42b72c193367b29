"""The commands' output: results on standard output, everything else on standard error."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Annotated

from cyclopts import Parameter

from charrnn.engine.common.display import one_line, visible
from charrnn.engine.common.errors import Report

AsJson = Annotated[bool, Parameter(name="--json", help="Print the result as JSON.")]
Text = Annotated[str, Parameter(allow_leading_hyphen=True)]


def write(text: str) -> None:
    """A terminal gets control characters as pictures; a pipe or file gets the real ones."""
    sys.stdout.write(visible(text) if sys.stdout.isatty() else text)


def write_json(result: object) -> None:
    text = json.dumps(result, ensure_ascii=False)
    write(f"{text if text == visible(text) else json.dumps(result)}\n")


def write_facts(facts: dict[str, object], as_json: bool) -> None:
    if as_json:
        return write_json(facts)
    width = max(map(len, facts)) + 2
    for name, value in facts.items():
        if isinstance(value, list):
            value = ", ".join(value) or None
        if value is not None:
            shown = format(value, {float: ".4f", int: ","}.get(type(value), ""))
            unit = " nats per character" if name.endswith("loss") else ""
            write(f"{name.replace('_', ' ').replace('heldout', 'held-out'):{width}}{one_line(shown)}{unit}\n")


def notify(message: str) -> None:
    with suppress(OSError):  # the terminal may be gone, and the run must still be saved
        print(one_line(message), file=sys.stderr, flush=True)


@contextmanager
def progress_bar() -> Iterator[Report]:
    if not sys.stderr.isatty():
        yield _logging_now_and_then()
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = (BarColumn(20), TaskProgressColumn(), TextColumn("{task.description}", markup=False))
    bar = Progress(
        *columns, console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
    )
    task, due = bar.add_task(""), time.monotonic() + 0.2

    def report(doing: str, fraction: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + 0.25
            with suppress(OSError):
                bar.start()
                bar.update(task, description=doing, completed=100 * fraction, refresh=True)

    try:
        yield report
    finally:
        with suppress(OSError):
            bar.stop()


def _logging_now_and_then() -> Report:
    """For a log file: a line after 10 s, and then at growing gaps of up to 5 minutes."""
    started = time.monotonic()
    due = started + 10

    def report(doing: str, fraction: float) -> None:
        nonlocal due
        if (now := time.monotonic()) > due:
            due = now + min(300, max(10, (now - started) / 4))
            notify(f"{fraction:.0%} · {doing}")

    return report
