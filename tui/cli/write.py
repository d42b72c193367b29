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

_LENGTH = "How many new characters, or with --stop or --count the limit. Default: 500."
_COUNT = "How many items, lines, sentences or records. Default with any filter, or for a list: 10."
_CLAMP = "Hold a unit at a value: LAYER:hidden|cell:UNIT=VALUE. Can be repeated."
Temperature = Annotated[float, Parameter(help="0 takes the top choice; higher is wilder. Default: 0.8.")]
Seed = Annotated[int | None, Parameter(help="The same seed gives the same text.")]
OwnWords = Annotated[bool, Parameter(help="Write only words that the corpus or the prime has.")]
Never = Annotated[list[str] | None, Parameter(help="Never write this word or phrase. Can be repeated.")]


def sample(
    model: str,
    /,
    *,
    prime: Annotated[Text, Parameter(help="The text to go on from, or how each item starts.")] = "",
    length: Annotated[int | None, Parameter(help=_LENGTH)] = None,
    stop: Annotated[Text | None, Parameter(help="End after the first time that it writes this.")] = None,
    temperature: Temperature = DEFAULT_TEMPERATURE,
    top_k: Annotated[int | None, Parameter(help="Draw only from this many likeliest characters.")] = None,
    top_p: Annotated[
        float | None, Parameter(help="Or from the likeliest that add up to this chance.")
    ] = None,
    seed: Seed = None,
    count: Annotated[int | None, Parameter(help=_COUNT)] = None,
    whole: Annotated[Whole | None, Parameter(help="A text's items. The default suits its corpus.")] = None,
    own_words: OwnWords = False,
    never: Never = None,
    new_only: Annotated[
        bool, Parameter(help="Only distinct, well-formed items that the corpus lacks.")
    ] = False,
    ends_with: Annotated[Text, Parameter(help="How each item ends.")] = "",
    match: Annotated[Text, Parameter(help="Text, or a regular expression, to be found in each item.")] = "",
    min_length: Annotated[int, Parameter(help="The fewest characters in an item.")] = 1,
    max_length: Annotated[int, Parameter(help="The most characters in an item.")] = ANY_LENGTH,
    min_distance: Annotated[int, Parameter(help="Letters between an item and any of the corpus's.")] = 0,
    like: Annotated[Text, Parameter(help="Write close relatives of this item.")] = "",
    nearest: Annotated[bool, Parameter(help="After each item and a tab, the corpus's nearest one.")] = False,
    corpus: MovedCorpus = None,
    clamp: Annotated[list[str] | None, Parameter(help=_CLAMP)] = None,
    without: Without = None,
    as_json: AsJson = False,
) -> None:
    """Write running text; whole lines, sentences or records; or a list's items."""
    loaded, chosen = load(model), choose_seed(seed)
    how: dict[str, Any] = {
        "temperature": temperature, "top_k": top_k, "top_p": top_p, "seed": chosen, "clamp": clamp or (),
        "without": without or (), "own_words": own_words, "never": never or (),
    }  # fmt: skip
    has_order = any((whole, new_only, ends_with, match, min_distance, like, nearest))
    if loaded.record.is_list or has_order or (count, min_length, max_length) != (None, 1, ANY_LENGTH):
        if stop is not None:
            raise CharRNNError("Items, lines and records end by themselves. Leave out --stop")
        items = loaded.items(
            10 if count is None else count, prime, whole=whole, new_only=new_only, ends_with=ends_with, match=match,
            min_length=min_length, max_length=max_length, min_distance=min_distance, like=like, length=length,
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
    temperature: Temperature = DEFAULT_TEMPERATURE,
    seed: Seed = None,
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
