"""The commands that train: train and resume."""

from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from charrnn.engine.common.display import amount, clock
from charrnn.engine.common.errors import Report
from charrnn.engine.common.options import Options
from charrnn.engine.common.record import Record
from charrnn.tui.cli.output import AsJson, how_to_resume, notify, progress_bar, write_facts

if TYPE_CHECKING:
    from charrnn.engine.training.saved_run import Training

DEFAULTS = Options()
Flags = Annotated[Options, Parameter(name="*")]
Output = Annotated[
    str | None, Parameter(name=["--output", "-o"], help="The model file. Default: a new saved run.")
]
Force = Annotated[bool, Parameter(help="Replace the output if it exists.")]
Parent = Annotated[str | None, Parameter(name="--from", help="A model to fine-tune. It is left as it is.")]
MovedCorpus = Annotated[str | None, Parameter(help="Where the model's corpus is now, if it has moved.")]


def train(
    corpus: str,
    /,
    *,
    output: Output = None,
    force: Force = False,
    parent: Parent = None,
    options: Flags = DEFAULTS,
    as_json: AsJson = False,
) -> int:
    """Train on a file, a folder or a catalogue name."""
    from charrnn.engine.training import foreground as jobs

    with progress_bar() as report:
        job = jobs.begin(corpus, options, output, force, parent, report)
        stopped_by = _drive(job, report)
    return _conclude(job, stopped_by, as_json)


def resume(
    model: str,
    /,
    *,
    time: Annotated[str | None, Parameter(help="Train this much longer.")] = None,
    steps: Annotated[int | None, Parameter(help="Train this many more steps.")] = None,
    corpus: MovedCorpus = None,
    as_json: AsJson = False,
) -> int:
    """Finish a run that was stopped, or train it more."""
    from charrnn.engine.training import foreground as jobs

    with progress_bar() as report:
        job = jobs.go_on(model, Options(time=time, steps=steps), corpus, report)
        stopped_by = _drive(job, report)
    return _conclude(job, stopped_by, as_json)


def _drive(job: "Training", report: Report) -> int | None:
    from charrnn.engine.training import foreground as jobs

    def watch(record: Record) -> None:
        losses = {"train": record.progress.train_loss, "held-out": record.heldout_loss}
        known = "".join(f" · {name} {loss:.3f}" for name, loss in losses.items() if loss is not None)
        speed = f"{amount(record.chars_per_second)} chars/s"
        report(f"{clock(record.progress.seconds)}{known} · {speed}", record.fraction)

    shape, plan = job.record.shape, job.record.plan
    notify(f"{job.path.stem}: {job.record.mode} · {shape} · {amount(shape.weights)} weights · {plan}")
    return jobs.drive(job, notify, watch)


def _conclude(job: "Training", stopped_by: int | None, as_json: bool) -> int:
    record, progress = job.record, job.record.progress
    if stopped_by:
        notify(f"Saved at step {progress.steps}. {how_to_resume(job.path)}")
    facts: dict[str, object] = {
        "model": str(job.path),
        "steps": progress.steps,
        "seconds": round(progress.seconds, 3),
        "chars_per_second": record.chars_per_second,
        "train_loss": progress.train_loss,
        "heldout_loss": record.heldout_loss,
        "verdict": record.verdict,
    }
    write_facts(facts, as_json)
    return 128 + stopped_by if stopped_by else 0


COMMANDS = (train, resume)
