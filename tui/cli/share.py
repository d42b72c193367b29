"""The share command."""

from functools import partial
from typing import Annotated

from cyclopts import Parameter

from charrnn.tui.cli.manage import hand_on
from charrnn.tui.cli.query import load
from charrnn.tui.cli.train import Force


def share(
    model: str,
    /,
    *,
    output: Annotated[str, Parameter(name=["--output", "-o"], help="Ends in .html, and names the page.")],
    force: Force = False,
    yes: Annotated[bool, Parameter(help="Share even a model that recites its corpus.")] = False,
) -> None:
    """Write one page that runs the model in any browser, offline."""
    hand_on(partial(load(model).share, output, force=force), output, yes)


COMMANDS = (share,)
