"""Saved runs side by side, each named by what sets it apart."""

from collections.abc import Sequence
from pathlib import Path

from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.values.options import MOST_COMPARED, Variation
from charrnn.engine.values.record import Record
from charrnn.engine.values.runs import ComparedRun

_SETTINGS = (
    *("cell", "layers", "hidden", "ngrams", "parent"),  # first, since only a few are named
    *("seconds", "steps", "batch", "window", "rate", "dropout", "seed", "holdout"),
    *("rows", "precision", "threads", "device"),
)
_MOST_NAMED = 3  # settings in a label


def side_by_side(
    runs: Sequence[tuple[Path, Record]], variation: Variation | None = None
) -> tuple[ComparedRun, ...]:
    """Without a `variation` to name them by, the runs must share a split, or their losses would not compare."""
    if len(runs) > MOST_COMPARED:
        raise CharRNNError(f"One chart takes at most {MOST_COMPARED} runs. Choose fewer")
    if variation:
        names = [(value, f"{variation.name}={value}") for value in variation.values]
    elif len({record.split_id for _, record in runs}) > 1:
        raise CharRNNError("These runs have different held-out text, so their losses cannot be compared")
    else:
        names = _names(runs)
    return tuple(
        ComparedRun(
            model=str(path),
            value=value,
            label=label,
            heldout_loss=record.heldout_loss,
            layer_weights=record.shape.layer_weights,
            steps=record.progress.steps,
            seconds=record.progress.seconds,
            curve=tuple(record.shown_curve or record.train_curve),
            network=str(record.shape),
            sample=record.moments[-1].text if record.moments else "",
        )
        for (path, record), (value, label) in zip(runs, names, strict=False)
    )


def _written(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value).lower()


def _names(runs: Sequence[tuple[Path, Record]]) -> list[tuple[str, str]]:
    settings = [
        vars(record.plan) | vars(record.shape) | {"ngrams": record.shape.ngrams, "parent": record.parent}
        for _, record in runs
    ]
    differing = [name for name in _SETTINGS if len({each[name] for each in settings}) > 1]
    if "ngrams" in differing:  # the table's size follows from it
        differing = [name for name in differing if name != "rows"]
    values = [[_written(each[name]) for name in differing[:_MOST_NAMED]] for each in settings]
    if len({tuple(each) for each in values}) < len(runs) or not differing:
        return [(path.stem, path.stem) for path, _ in runs]
    return [(" ".join(each), " ".join(map("{}={}".format, differing, each))) for each in values]
