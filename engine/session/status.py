"""A record, as the screen is told of it."""

import math
from dataclasses import replace
from pathlib import Path

from charrnn.engine.protocol.events import ModelOpened, TrainingUpdated
from charrnn.engine.text.corpus import Corpus
from charrnn.engine.values.record import Record

_PREVIEW = 3000  # characters


def model_opened(path: Path, record: Record, corpus: Corpus | None) -> ModelOpened:
    source = record.source
    opened = ModelOpened(
        id=record.id,
        name=path.stem,
        path=str(path),
        corpus=source.path,
        more_paths=source.more_paths,
        alphabet=record.alphabet,
        mode=record.mode,
        shape=record.shape,
        has_items=record.is_list,
        plan=record.plan,
        parent=record.parent,
        split=record.split_id,
        reading=source.options(record.mode),
    )
    if corpus is None:
        return opened
    return replace(
        opened,
        characters=len(corpus.ids),
        items=len(corpus.items) if corpus.items else None,
        symbols=corpus.own_symbols,
        encoding=corpus.encoding,
        preview=corpus.alphabet.decode(corpus.ids[:_PREVIEW]),
        steps=corpus.steps,
        mode_is_sure=corpus.mode_is_sure,
        table=corpus.table if corpus.table.columns or corpus.table.sheets else None,
    )


def training_updated(record: Record, running: bool, counting_loss: float | None) -> TrainingUpdated:
    progress = record.progress
    return TrainingUpdated(
        state="training" if running else "finished" if progress.finished else "paused",
        elsewhere=False,
        fraction=record.fraction,
        seconds=progress.seconds,
        seconds_left=record.seconds_left,
        steps=progress.steps,
        train_loss=progress.train_loss,
        heldout_loss=record.heldout_loss,
        guessing_loss=math.log(len(record.alphabet)),
        counting_loss=counting_loss,
        parent_loss=record.parent_loss,
        outcome=record.outcome,
        verdict=record.verdict,
        train_curve=tuple(record.train_curve),
        heldout_curve=tuple(record.shown_curve),
        moments=tuple(record.moments),
    )
