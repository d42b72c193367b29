"""The commands that write: sample and suggest."""

import sys
from itertools import islice
from typing import Annotated

from cyclopts import Parameter

from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.modes import LONGEST_ITEM
from charrnn.engine.values.settings import DEFAULT_TEMPERATURE, choose_seed
from charrnn.tui.cli.output import AsJson, Text, notify, write, write_json
from charrnn.tui.cli.query import Without, load
from charrnn.tui.cli.train import MovedCorpus


def sample(
    model: str,
    /,
    *,
    prime: Text = "",
    length: int | None = None,
    stop: Text | None = None,
    temperature: float = DEFAULT_TEMPERATURE,
    top_k: int | None = None,
    top_p: float | None = None,
    seed: int | None = None,
    count: int | None = None,
    new_only: bool = False,
    ends_with: Text = "",
    match: Text = "",
    min_length: int = 1,
    max_length: int = LONGEST_ITEM,
    min_distance: int = 0,
    like: Text = "",
    nearest: bool = False,
    corpus: MovedCorpus = None,
    clamp: list[str] | None = None,
    without: Without = None,
) -> None:
    """Write text, whole records, or items from a list model.

    Parameters
    ----------
    prime: str
        The text to go on from, or how each item starts.
    length: int | None
        How many new characters, or with --stop or --count the limit. Default: 500.
    stop: str | None
        End after the first time that it writes this.
    temperature: float
        0 takes the top choice; higher is wilder. Default: 0.8.
    top_k: int | None
        Draw only from this many likeliest characters.
    top_p: float | None
        Draw only from the likeliest characters that add up to this probability.
    seed: int | None
        The same seed gives the same text.
    count: int | None
        How many items, or records set off by blank lines. Default for a list: 10.
    new_only: bool
        Only distinct, well-formed items that are not in the list.
    ends_with: str
        How each item ends.
    match: str
        Text, or a regular expression, to be found in each item.
    min_length: int
        The fewest characters in an item.
    max_length: int
        The most characters in an item.
    min_distance: int
        How many letters each item must be from every one in the list.
    like: str
        Write close relatives of this item.
    nearest: bool
        After each item and a tab, print the nearest one in the list.
    clamp: list[str] | None
        Hold a unit at a value: LAYER:hidden|cell:UNIT=VALUE. Can be repeated.
    """
    loaded, chosen, clamps = load(model), choose_seed(seed), clamp or ()
    item_end = loaded.record.rules.item_end
    has_order = any(
        (
            new_only,
            ends_with,
            match,
            min_distance,
            like,
            nearest,
            corpus,
            min_length != 1,
            max_length != LONGEST_ITEM,
        )
    )
    if item_end or has_order or count is not None:
        if stop is not None:
            raise CharRNNError("Items and records end by themselves. Leave out --stop")
        items = loaded.items(
            10 if count is None else count, prime, new_only=new_only, ends_with=ends_with, match=match,
            min_length=min_length, max_length=max_length, min_distance=min_distance, like=like, length=length,
            corpus=None if nearest and not (new_only or min_distance) else corpus,
            temperature=temperature, top_k=top_k, top_p=top_p, seed=chosen, clamp=clamps, without=without or (),
        )  # fmt: skip
        if nearest:
            items = [
                f"{item}\t{near.item}"
                for item, near in zip(items, loaded.nearest(items, corpus), strict=True)
            ]
        write(("" if item_end else "\n").join(f"{item}\n" for item in items))
    else:
        pieces = loaded.stream(
            prime, 500 if length is None else length, stop=stop,
            temperature=temperature, top_k=top_k, top_p=top_p, seed=chosen, clamp=clamps, without=without or (),
        )  # fmt: skip
        while some := list(islice(pieces, 100)):
            write("".join(some))
            sys.stdout.flush()
        if sys.stdout.isatty():
            write("\n")
    if seed is None:
        notify(f"seed {chosen}")


def suggest(
    model: str,
    /,
    *,
    prime: Annotated[Text, Parameter(help="The text so far.")] = "",
    count: Annotated[int, Parameter(help="Default: 5.")] = 5,
    temperature: Annotated[float, Parameter(help="Default: 0.8.")] = DEFAULT_TEMPERATURE,
    seed: Annotated[int | None, Parameter(help="The same seed gives the same lines.")] = None,
    as_json: AsJson = False,
) -> None:
    """Offer different ways to finish a line or a sentence."""
    lines = load(model).suggest(prime, count, temperature=temperature, seed=seed)
    if as_json:
        return write_json({"suggestions": lines})
    write("".join(line.strip("\n") + "\n" for line in lines))


COMMANDS = (sample, suggest)
