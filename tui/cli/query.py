"""The commands that question a model: predict, score, neurons, gates and copies."""

from collections.abc import Iterable
from dataclasses import asdict
from itertools import islice
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from charrnn import engine
from charrnn.engine.common.display import glyph, one_line
from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.values.order import Switch
from charrnn.engine.values.results import Score
from charrnn.engine.values.settings import Device, Feature
from charrnn.tui.cli.output import AsJson, Text, notify, write, write_facts, write_json
from charrnn.tui.cli.train import Force, MovedCorpus

if TYPE_CHECKING:
    from charrnn.engine import Model

Encoding = Annotated[str | None, Parameter(help="The file's encoding. Default: detected.")]
File = Annotated[str, Parameter(allow_leading_hyphen=False, help="A text file. Default: standard input.")]
Without = Annotated[list[Switch] | None, Parameter(help="Switch this source off. Can be repeated.")]
_BARS = 15


def load(model: str, device: Device = "auto") -> "Model":
    return engine.load(model, notify, device)


def read(file: str, encoding: str | None) -> Iterable[str]:
    from charrnn.engine.api.corpora import open_text

    return open_text(file, encoding, notify)


def predict(
    model: str,
    /,
    *,
    prime: Annotated[Text, Parameter(help="The text read so far.")] = "",
    temperature: Annotated[float, Parameter(help="Default: 1, the network's own probabilities.")] = 1.0,
    without: Without = None,
    as_json: AsJson = False,
) -> None:
    """Show the probabilities of the next character."""
    shares = load(model).predict(prime, temperature, without=without or ())
    if as_json:
        following = [{"char": char, "probability": share} for char, share in shares.items()]
        return write_json({"temperature": temperature, "next": following})
    for char, share in islice(shares.items(), _BARS):
        write(f"{glyph(char)}\t{share:6.1%} {'█' * round(40 * share)}\n")


def score(
    model: str,
    file: File = "-",
    /,
    *,
    per_line: Annotated[
        bool, Parameter(help="Start afresh on each line, and show each line's loss.")
    ] = False,
    per_char: Annotated[bool, Parameter(help="Show the surprise at each character.")] = False,
    without: Without = None,
    encoding: Encoding = None,
    device: Annotated[Device, Parameter(help="auto takes CUDA when it works.")] = "auto",
    as_json: AsJson = False,
) -> None:
    """Measure how well a model predicts a text."""
    loaded, total = load(model, device), Score(0, 0.0)
    details: dict[str, list[object]] = {
        key: [] for key, wanted in (("lines", per_line), ("chars", per_char)) if wanted
    }
    for part, losses, each in loaded.score_parts(read(file, encoding), per_line, without=without or ()):
        total += each
        pairs = loaded.paired(part, losses) if per_char else []
        if not as_json:
            write("".join(f"{loss:.4f}\t{glyph(char)}\n" for char, loss in pairs))
            write(f"{'-' if each.loss is None else format(each.loss, '.4f')}\t{part}\n" if per_line else "")
            continue
        details.get("lines", []).append({"text": part, **_facts(each)})
        details.get("chars", []).extend({"char": char, "loss": loss} for char, loss in pairs)
    if not total.characters and not total.unknown:
        raise CharRNNError("There is no text to score. Name a file, or pipe text in")
    write_facts(_facts(total) | (details if as_json else {}), as_json)


def neurons(
    model: str,
    file: File = "-",
    /,
    *,
    like: Annotated[Feature | None, Parameter(help="What the unit should track.")] = None,
    regex: Annotated[Text | None, Parameter(help="Or: being inside a match of this expression.")] = None,
    gates: Annotated[bool, Parameter(help="Search the gates too.")] = False,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Find the units that track something in a text."""
    ranking = load(model).neurons(read(file, encoding), like, regex, gates=gates)
    if as_json:
        units = [
            asdict(each.unit) | {"correlation": each.correlation, "sign": each.sign}
            for each in ranking.matches
        ]
        return write_json({"units": units, "good": ranking.good, "verdict": ranking.verdict})
    for each in ranking.matches:
        write(f"{each.unit!s:16}{each.correlation:.2f}  {'rises' if each.sign > 0 else 'falls'}\n")
    write(f"{ranking.verdict}\n")


def gates(
    model: str,
    file: File = "-",
    /,
    *,
    output: Annotated[
        str | None, Parameter(name=["--output", "-o"], help="An .svg to plot every unit in.")
    ] = None,
    force: Force = False,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Measure how often each gate is nearly shut or nearly open."""
    found = load(model).gates(read(file, encoding), output, force=force)
    if as_json:
        return write_json({"gates": [asdict(each) for each in found]})
    for each in found:
        write(f"layer {each.layer} {each.gate:8} shut {each.mean_shut:4.0%}   open {each.mean_open:4.0%}\n")


def copies(
    model: str,
    file: File = "-",
    /,
    *,
    corpus: MovedCorpus = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Find the stretches of a text that are lifted from a model's corpus."""
    loaded, text = load(model), "".join(read(file, encoding))
    found = loaded.copies(text, corpus)
    share = loaded.share_copied(found, text)
    if as_json:
        listed = [asdict(each) | {"text": text[each.start : each.end]} for each in found]
        return write_json({"share": share, "copies": listed})
    for each in found:
        write(f"{each.file}:{each.line}\t{one_line(text[each.start : each.end])}\n")
    if loaded.record.parent:
        notify(f"This checks the run's own corpus, and not what {loaded.record.parent} was trained on.")
    write(f"{share:.1%} copied\n")


def _facts(score: Score) -> dict[str, object]:
    return {
        "characters": score.characters,
        "loss": score.loss,
        "bits_per_char": score.bits_per_char,
        "unknown": score.unknown,
    }


COMMANDS = (predict, score, neurons, gates, copies)
