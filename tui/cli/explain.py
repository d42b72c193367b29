"""The commands that show how a network works: why and memory."""

from typing import Annotated

from cyclopts import Parameter

from charrnn import engine
from charrnn.engine.common.display import one_line
from charrnn.engine.values.memory import MEASURES, finding
from charrnn.tui.cli.output import AsJson, Text, notify, progress_bar, write, write_json
from charrnn.tui.cli.query import Encoding, load, read
from charrnn.tui.cli.train import Force


def why(
    model: str,
    /,
    *,
    text: Annotated[Text, Parameter(help="Its last character is the one explained.")],
    as_json: AsJson = False,
) -> None:
    """Explain the probability that a model gave one character."""
    found = load(model).why(text)
    if as_json:
        keys = ("char", "probability", "rank", "without", "influence", "recalled_from")
        return write_json({key: getattr(found, key) for key in keys})
    write(f"{found.sentence}\n")
    for heading, bars in found.tables(5).items():
        write(f"\n{heading}\n")
        write("".join(f"{name:14}{figure:>6} {'█' * round(40 * length)}\n" for name, figure, length in bars))


def memory(
    *models: Annotated[str, Parameter(name="MODEL")],
    text: Annotated[str | None, Parameter(help="A file to measure on. Default: held-out text.")] = None,
    output: Annotated[str | None, Parameter(name=["--output", "-o"], help="An .svg for the charts.")] = None,
    force: Force = False,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Measure how far back one model or several remember."""
    with progress_bar() as report:
        given = None if text is None else read(text, encoding)
        found = engine.memory(models, given, output, force=force, notify=notify, report=report)
    if as_json:
        listed = [
            vars(each)
            | {name: [{"distance": n, "value": y} for n, y in vars(each)[name].items()] for name in MEASURES}
            for each in found
        ]
        return write_json({"models": listed})
    for each in found:
        write(f"{one_line(each.label)}\n{'distance':10}{''.join(f'{n:8}' for n in each.loss)}\n")
        for name, form in MEASURES.items():
            figures = vars(each)[name]
            row = (format(figures[n], form) if n in figures else "–" for n in each.loss)
            write(f"{name:10}{''.join(f'{figure:>8}' for figure in row)}\n")
        write("\n")
    write(f"{one_line(finding(found))}\n")


COMMANDS = (why, memory)
