import signal
from dataclasses import replace

import pytest

from charrnn.engine import load, train
from charrnn.engine.values.history import Point
from charrnn.engine.values.record import Progress
from tests.conftest import SMALL


@pytest.mark.parametrize(
    ("seconds", "verdict", "advice"),
    [(3, "Has read enough.", "more text"), (10, "Still improving.", "more time")],
)
def test_the_verdict_and_the_advice_agree(model, seconds, verdict, advice):
    record = replace(
        model.record,
        plan=replace(model.record.plan, seconds=10),
        progress=Progress(seconds=seconds, finished=True),
        heldout_curve=[Point(50 * check, check, 3 - check / 10) for check in range(8)],
    )
    assert str(record.verdict) == verdict and advice in record.outcome


def test_the_curve_that_is_shown_ends_at_the_reported_loss(model):
    record = model.record
    assert abs(record.heldout_curve[-1].loss - record.heldout_loss) > 1e-4  # a check reads only a sample
    assert record.shown_curve[-1].loss == pytest.approx(record.heldout_loss)


def test_ctrl_break_saves_the_run(prose, monkeypatch):
    if not hasattr(signal, "SIGBREAK"):  # only Windows has it; this one does no harm if it is not caught
        monkeypatch.setattr(signal, "SIGBREAK", signal.SIGWINCH, raising=False)
    stops = []

    def watch(record):
        if record.progress.steps == 3:
            signal.raise_signal(signal.SIGBREAK)

    train(prose, "run.safetensors", steps=20, watch=watch, on_stop=stops.append, **SMALL)
    assert stops == [signal.SIGBREAK] and load("run.safetensors").record.progress.steps == 3
