"""A run: steps on a schedule, held-out checks, the best weights, and recovery when the loss blows up."""

import math
import time
from collections.abc import Iterator
from dataclasses import replace

import torch
from torch import Tensor

from charrnn.engine.common.arrays import Weights
from charrnn.engine.common.errors import CharRNNError, Notify
from charrnn.engine.common.history import Moment, Point
from charrnn.engine.common.record import Record
from charrnn.engine.common.settings import Sampling
from charrnn.engine.common.slices import Sliced
from charrnn.engine.hardware import machine
from charrnn.engine.hardware.governor import Governor
from charrnn.engine.hardware.threads import usable_threads
from charrnn.engine.network.items import short_sample
from charrnn.engine.network.model import Network
from charrnn.engine.network.scorer import Scorer
from charrnn.engine.network.stepper import Stepper
from charrnn.engine.text.split import Split
from charrnn.engine.training import schedule
from charrnn.engine.training.trainer import Trainer

_FINAL_CHECK_SIZE = 500_000
_MOST_ROLLBACKS = 5
_SAFE_RATE = 0.01
_MOMENT_LENGTH = 240


class Run:
    """Owns the record, the network being trained and the best weights so far. It knows nothing of files."""

    def __init__(
        self,
        record: Record,
        split: Split,
        best: Weights,
        notify: Notify,
        resume: Weights | None = None,
        machine_is_busy: bool = False,
    ) -> None:
        machine.prepare()
        self.record, self.split, self.best = record, split, best
        self.notify = notify
        plan, resume = record.plan, resume or {}
        live = {name: resume.get(name, value) for name, value in best.items()}
        self.network = Network(record.shape, live).to(plan.device)
        self.trainer = Trainer(self.network, split, plan)
        if resume:
            self.trainer.load_state_dict(resume)
        self._scorer = Scorer(Network(record.shape, best).to(plan.device), split.corpus.alphabet)
        self._governor = Governor(usable_threads(), first=1 if machine_is_busy else None)
        self._check: Iterator[None] | None = None
        self._losses: list[Tensor] = []

    @property
    def threads(self) -> int:
        return self.record.plan.threads or self._governor.threads

    def tick(self) -> None:
        """One training step, or one slice of a check. The caller adds the time to the run's clock."""
        machine.use_threads(self.threads)
        torch.set_flush_denormal(True)
        try:
            if self._check is None and self._check_due():
                self._check = self._checking()
            if self._check is None:
                self._step()
            elif next(self._check, True):
                self._check = None
        except torch.OutOfMemoryError as error:
            raise CharRNNError("The GPU ran out of memory. Lower --batch or --hidden") from error
        finally:
            torch.set_flush_denormal(False)  # it holds for all arithmetic on this thread, the caller's too

    def spend(self, seconds: float) -> None:
        """The clock runs from a phase's first step to its last."""
        progress = self.record.progress
        if progress.phase_steps and self.record.fraction < 1:
            progress.seconds += seconds

    def extend(self, seconds: float | None, steps: int | None) -> None:
        """Start another phase, with a fresh warm-up and decay."""
        record, progress = self.record, self.record.progress
        threads = record.plan.threads or (usable_threads() if steps else None)
        record.plan = replace(record.plan, seconds=seconds, steps=steps, threads=threads)
        progress.phase_start_step, progress.phase_start_seconds = progress.steps, progress.seconds
        progress.phase_points, progress.phase_checks = 0, 1 if record.moments else 0
        progress.finished, progress.rollbacks = False, 0
        self._check = None

    def note_baseline(self, counting_loss: float | None) -> None:
        self.record.counting_loss = counting_loss

    def live_weights(self) -> Weights:
        """The weights to write with and to check, as they are now.

        Just after rare rows are forgotten the table knows less than it did. Until the pass has filled
        it again, the best table so far stands in for the part not yet read.
        """
        progress, weights = self.record.progress, self.network.weights()
        table = torch.from_numpy(weights["table"])
        if progress.forgot_at and self.record.fraction < 1:
            table.lerp_(torch.from_numpy(self.best["table"]), max(0.0, 1 - self._passes_since_forgetting()))
        table.copy_(table.half())  # as the file stores it
        return weights

    def resume_state(self) -> Weights:
        """What continuing needs, beside the best weights. Call `check_health` first."""
        best = self.record.progress.best
        at_best = self.record.progress.finished and best and best.step == self.record.progress.steps
        return self.trainer.state_dict() | ({} if at_best else self.network.weights())

    def check_health(self) -> bool:
        """Bring the record up to date, and roll back if any number has gone bad. Returns whether all was well."""
        if not self._take_losses():
            return False
        tensors = [*self.network.parameters(), *self.trainer.state().values()]
        if all(each.detach().sum().isfinite() for each in tensors):
            return True
        self._roll_back()
        return False

    def _step(self) -> None:
        record, progress = self.record, self.record.progress
        rate_scale = schedule.rate_scale(record)
        if record.shape.rows and record.fraction > 0.03:  # any sooner, the speed is not known
            self._forget_on_schedule()
        started = time.perf_counter()
        loss, characters = self.trainer.step(progress.steps, rate_scale)
        progress.steps += 1
        progress.characters += characters
        self._losses.append(loss)
        if record.plan.device == "cpu":
            self._governor.observe(time.perf_counter() - started)
        # Reading a loss waits for a GPU, so there they are read in bunches.
        if record.plan.device == "cpu" or len(self._losses) >= 16:
            self._take_losses()

    def _take_losses(self) -> bool:
        record, progress = self.record, self.record.progress
        losses, self._losses = [each.item() for each in self._losses], []
        # Far worse than guessing. A model that is being fine-tuned may start there, so it must also be a rise.
        limit = max(3 * math.log(record.shape.symbols) + 5, 2 * (progress.train_loss or 50))
        if not all(loss < limit for loss in losses):  # nan fails this too
            self._roll_back()
            return False
        # The mean spans about the last fifth of the run, so it rides over easy and hard passages.
        for loss in losses:
            mean = progress.train_loss or loss
            progress.train_loss = mean + (loss - mean) * min(1, 6 / progress.steps)
        due = schedule.points_due(record.fraction)
        if losses and due > progress.phase_points:
            record.train_curve.append(Point(progress.steps, progress.seconds, progress.train_loss or 0.0))
            progress.phase_points = due
        return True

    def _passes_since_forgetting(self) -> float:
        return (self.record.progress.characters - self.record.progress.forgot_at) / self.split.train_size

    def _forget_on_schedule(self) -> None:
        record, progress, plan = self.record, self.record.progress, self.record.plan
        steps_in_pass = self.split.train_size / self.split.step_size(plan.batch, plan.window)
        steps_left = progress.phase_steps * (1 / record.fraction - 1)
        passes = schedule.Passes(self._passes_since_forgetting(), steps_left / steps_in_pass)
        if passes.should_forget():
            self.trainer.forget_rare_rows()
            progress.forgot_at = progress.characters
        elif plan.seconds and passes.will_overrun():
            end_of_pass = progress.phase_steps + math.ceil((1 - passes.since_forgetting) * steps_in_pass)
            if end_of_pass > 0.9 * (progress.phase_steps + steps_left):  # stopping there gives up little time
                record.plan = replace(plan, steps=min(end_of_pass, plan.steps or end_of_pass))

    def _check_due(self) -> bool:
        return (
            schedule.checks_due(self.record.fraction) > self.record.progress.phase_checks
            or self.record.fraction >= 1
        )

    def _checking(self) -> Iterator[None]:
        """Changes nothing until its last slice, so that a run saved in the middle just checks again."""
        record, progress = self.record, self.record.progress
        last, reached = record.fraction >= 1, schedule.checks_due(self.record.fraction)
        healthy = self.check_health()
        if not healthy and not last:
            return
        loss, weights = None, self.live_weights()
        yield
        if record.plan.holdout:
            self._scorer.network.set_weights(weights)
            loss = yield from self._scorer.mean_loss(self.split.heldout(record.plan.check_size))
            if not math.isfinite(loss):
                return self._roll_back()
        point = Point(
            progress.steps, progress.seconds, (progress.train_loss or 0.0) if loss is None else loss
        )
        better = loss is None or progress.best is None or loss <= progress.best.loss
        kept_loss = loss if better else record.heldout_loss
        if last and loss is not None:
            better, kept_loss = yield from self._final_comparison(better)
        record.moments.append(Moment(point.step, point.seconds, self._moment(weights)))
        if loss is not None:
            record.heldout_curve.append(point)
        if better:
            self.best, progress.best = weights, point
        record.heldout_loss, progress.phase_checks, progress.finished = kept_loss, reached, last

    def _final_comparison(self, better_on_sample: bool) -> Sliced[tuple[bool, float]]:
        """Whether the last weights are the best, and the best's loss, on all the held-out text."""
        loss = yield from self._scorer.mean_loss(self.split.heldout(_FINAL_CHECK_SIZE))
        if better_on_sample:
            return True, loss
        self._scorer.network.set_weights(self.best)
        earlier_loss = yield from self._scorer.mean_loss(self.split.heldout(_FINAL_CHECK_SIZE))
        return loss <= earlier_loss, min(loss, earlier_loss)

    def _moment(self, weights: Weights) -> str:
        stepper = Stepper(self.record, weights, self.split.corpus.alphabet)
        return "".join(short_sample(stepper, "", _MOMENT_LENGTH, Sampling(), seed=0))

    def _roll_back(self) -> None:
        record, progress, plan = self.record, self.record.progress, self.record.plan
        self.trainer.restart_from(self.best)
        progress.rollbacks += 1
        if progress.rollbacks > _MOST_ROLLBACKS:
            progress.rollbacks = 0
            raise CharRNNError(
                f"The loss blew up {_MOST_ROLLBACKS + 1} times. The best weights are kept; try another --rate"
            )
        rate = min(plan.rate / 3, _SAFE_RATE)
        self.trainer.plan = record.plan = replace(plan, rate=rate, table_rate=plan.table_rate / 2)
        self.notify(
            f"The loss blew up at step {progress.steps}. Rolled back, and lowered the rate to {rate:.2g}."
        )
