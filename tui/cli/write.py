"""The commands that write: sample and suggest."""

import sys
from itertools import islice
from typing import Annotated, Any

from cyclopts import Parameter

from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.values.form import Whole
from charrnn.engine.values.order import ANY_LENGTH
from charrnn.engine.values.settings import DEFAULT_TEMPERATURE, choose_seed
from charrnn.tui.cli.output import AsJson, Text, notify, write, write_json
from charrnn.tui.cli.query import Without, load
from charrnn.tui.cli.train import MovedCorpus

OwnWords = Annotated[bool, Parameter(help="Write only words that the corpus or the prime has.")]
Never = Annotated[
    list[str] | None,
    Parameter(allow_leading_hyphen=True, help="Never write this word or phrase. Can be repeated."),
]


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
    whole: Whole | None = None,
    own_words: OwnWords = False,
    never: Never = None,
    new_only: bool = False,
    ends_with: Text = "",
    match: Text = "",
    min_length: int = 1,
    max_length: int | None = None,
    min_distance: int = 0,
    like: Text = "",
    nearest: bool = False,
    corpus: MovedCorpus = None,
    clamp: list[str] | None = None,
    without: Without = None,
    as_json: AsJson = False,
) -> None:
    """Write running text; whole lines, sentences or records; or a list's items.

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
        How many items, lines, sentences or records. Default with any filter, or for a list: 10.
    whole: Whole | None
        What a text model's items are. Default: what its corpus is made of.
    new_only: bool
        Only distinct, well-formed items that are not in the corpus.
    ends_with: str
        How each item ends.
    match: str
        Text, or a regular expression, to be found in each item.
    min_length: int
        The fewest characters in an item.
    max_length: int | None
        The most characters in an item.
    min_distance: int
        How many letters each item must be from every one in the corpus.
    like: str
        Write close relatives of this item.
    nearest: bool
        After each item and a tab, print the nearest one in the corpus.
    clamp: list[str] | None
        Hold a unit at a value: LAYER:hidden|cell:UNIT=VALUE. Can be repeated.
    """
    loaded, chosen = load(model), choose_seed(seed)
    how: dict[str, Any] = {
        "temperature": temperature, "top_k": top_k, "top_p": top_p, "seed": chosen, "clamp": clamp or (),
        "without": without or (), "own_words": own_words, "never": never or (),
    }  # fmt: skip
    has_order = any((whole, new_only, ends_with, match, min_distance, like, nearest, min_length != 1))
    if loaded.record.is_list or has_order or count is not None or max_length is not None:
        if stop is not None:
            raise CharRNNError("Items, lines and records end by themselves. Leave out --stop")
        items = loaded.items(
            10 if count is None else count, prime, whole=whole, new_only=new_only, ends_with=ends_with, match=match,
            min_length=min_length, max_length=ANY_LENGTH if max_length is None else max_length,
            min_distance=min_distance, like=like, length=length,
            corpus=None if nearest and not (new_only or min_distance or own_words) else corpus, **how,
        )  # fmt: skip
        near = [each.item for each in loaded.nearest(items, corpus, whole)] if nearest else []
        if as_json:
            write_json({"items": items, "seed": chosen} | ({"nearest": near} if nearest else {}))
        elif items:
            shown = map("\t".join, zip(items, near, strict=True)) if nearest else items
            write(loaded.separator(whole).join(shown) + "\n")
    else:
        pieces = loaded.stream(prime, 500 if length is None else length, stop=stop, corpus=corpus, **how)
        if as_json:
            write_json({"text": "".join(pieces), "seed": chosen})
        while some := list(islice(pieces, 100)):
            write("".join(some))
            sys.stdout.flush()
        if sys.stdout.isatty() and not as_json:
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
    own_words: OwnWords = False,
    never: Never = None,
    as_json: AsJson = False,
) -> None:
    """Offer different ways to finish a line or a sentence."""
    lines = load(model).suggest(
        prime, count, temperature=temperature, seed=seed, own_words=own_words, never=never or ()
    )
    if as_json:
        return write_json({"suggestions": lines})
    write("".join(line.strip("\n") + "\n" for line in lines))


COMMANDS = (sample, suggest)
