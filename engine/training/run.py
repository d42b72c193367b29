"""A run: steps on a schedule, held-out checks, the best weights, and recovery when the loss blows up."""

import math
import time
from collections.abc import Iterator
from dataclasses import replace

import torch
from torch import Tensor

from charrnn.engine.common.arrays import Weights
from charrnn.engine.common.errors import CharRNNError, Notify
from charrnn.engine.common.slices import Sliced
from charrnn.engine.hardware.memory import keep_freed_memory
from charrnn.engine.hardware.threads import single_threaded
from charrnn.engine.network.model import Network
from charrnn.engine.storage.small_tables import as_stored
from charrnn.engine.text.split import Split
from charrnn.engine.training import schedule
from charrnn.engine.training.checker import Checker
from charrnn.engine.training.trainer import Trainer
from charrnn.engine.values.history import Moment, Point
from charrnn.engine.values.record import Record

_CHECKING_SHARE = 0.06  # of a timed run, beyond which a check waits
_SPARE_SECONDS = 0.5
_MOST_ROLLBACKS = 5
_SAFE_RATE = 0.01


class Run:
    """Owns the record, the network being trained and the best weights so far. It knows nothing of files."""

    def __init__(
        self,
        record: Record,
        split: Split,
        best: Weights,
        notify: Notify,
        resume: Weights | None = None,
    ) -> None:
        keep_freed_memory()
        self.record, self.split = record, split
        self.notify = notify
        plan, resume = record.plan, resume or {}
        self.best = best if resume or plan.seconds else as_stored(best)
        live = {name: resume.get(name, value) for name, value in self.best.items()}
        self.network = Network(record.shape, live).to(plan.device)
        self.trainer = Trainer(self.network, split, plan)
        if resume:
            self.trainer.load_state_dict(resume)
        self._checker = Checker(record, split, best)
        self._checking_seconds = self._last_check_seconds = 0.0
        self._check: Iterator[None] | None = None
        self._losses: list[Tensor] = []

    @single_threaded()
    def tick(self) -> None:
        """One training step, or one slice of a check. The caller adds the time to the run's clock."""
        started, self.record.progress.paused = time.perf_counter(), False
        try:
            if self._check is None and self._check_due():
                self._check, self._last_check_seconds = self._checking(), 0.0
            if self._check is None:
                self._step()
                return
            if next(self._check, True):
                self._check = None
        except torch.OutOfMemoryError as error:
            raise CharRNNError("The GPU ran out of memory. Lower --batch or --hidden") from error
        self._last_check_seconds += time.perf_counter() - started
        if self.record.progress.phase_steps:  # the one before the first step is not on the clock
            self._checking_seconds += time.perf_counter() - started

    def spend(self, seconds: float) -> None:
        """The clock runs from a phase's first step to its last."""
        progress = self.record.progress
        if progress.phase_steps and self.record.fraction < 1:
            progress.seconds += seconds

    def extend(self, seconds: float | None, steps: int | None) -> None:
        """Start another phase, with a fresh warm-up and decay."""
        record, progress = self.record, self.record.progress
        record.plan = replace(record.plan, seconds=seconds, steps=steps)
        progress.phase_start_step, progress.phase_start_seconds = progress.steps, progress.seconds
        progress.phase_points, progress.phase_checks = 0, 1 if record.moments else 0
        progress.finished, progress.rollbacks = False, 0
        self._check, self._checking_seconds = None, 0.0

    def note_pause(self) -> None:
        self.record.progress.paused = not self.record.progress.finished

    def note_baseline(self, counting_loss: float | None) -> None:
        self.record.counting_loss = counting_loss

    @single_threaded()
    def live_weights(self) -> Weights:
        """The weights to write with and to check, as they are now.

        Just after rare rows are forgotten the table knows less than it did. Until the pass has filled
        it again, the best table so far stands in for the part not yet read.
        """
        progress, weights = self.record.progress, self.trainer.weights()
        table = torch.from_numpy(weights["table"])
        if progress.forgot_at and self.record.fraction < 1:
            table.lerp_(torch.from_numpy(self.best["table"]), max(0.0, 1 - self._passes_since_forgetting()))
        return weights

    @single_threaded()
    def resume_state(self) -> Weights:
        """What continuing needs, beside the best weights. Call `check_health` first."""
        progress, plan = self.record.progress, self.record.plan
        at_best = progress.finished and progress.best and progress.best.step == progress.steps
        if not progress.steps or (progress.finished and plan.seconds):
            # Training on starts from the best weights with a new warm-up, so little else is worth its size.
            return {"adagrad.square": self.trainer.rows.square.to("cpu", copy=True).numpy()}
        return self.trainer.state_dict() | ({} if at_best and not plan.averaged else self.network.weights())

    @single_threaded()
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
        loss, characters = self.trainer.step(progress.steps, rate_scale)
        progress.steps += 1
        progress.characters += characters
        self._losses.append(loss)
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
        characters = self.record.progress.characters - self.record.progress.forgot_at
        return characters * self.record.plan.in_order_share / self.split.train_size

    def _forget_on_schedule(self) -> None:
        record, progress, plan = self.record, self.record.progress, self.record.plan
        steps_in_pass = self.split.train_size / self.split.step_size(
            plan.batch - plan.cold_streams, plan.window
        )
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
        record = self.record
        if record.fraction >= 1:
            return True
        is_due = schedule.checks_due(record.fraction) > record.progress.phase_checks
        # A run in steps checks at fixed steps, so that it can be repeated. A timed one puts training first.
        allowed = _CHECKING_SHARE * record.progress.phase_seconds
        if record.plan.steps:  # a small corpus's run has time to spare, and its best moment soon passes
            allowed = max(allowed, _SPARE_SECONDS)
        is_affordable = self._checking_seconds + self._last_check_seconds <= allowed
        return is_due and (is_affordable or not record.plan.seconds)

    def _checking(self) -> Iterator[None]:
        """Changes nothing until its last slice, so that a run saved in the middle just checks again."""
        record, progress = self.record, self.record.progress
        last, reached = record.fraction >= 1, schedule.checks_due(record.fraction)
        healthy = self.check_health()
        if not healthy and not last:
            return
        loss, weights = None, self.live_weights()
        yield
        if (
            last or not record.plan.seconds
        ):  # these must score the same after they have been saved and read again
            weights = as_stored(weights)
            yield
        if record.plan.holdout:
            loss = yield from self._checker.sample_loss(weights)
            if not math.isfinite(loss):
                return self._roll_back()
        point = Point(
            progress.steps, progress.seconds, (progress.train_loss or 0.0) if loss is None else loss
        )
        better = loss is None or progress.best is None or loss <= progress.best.loss
        kept_loss = loss + record.sample_offset if better and loss is not None else record.heldout_loss
        if last and loss is not None:
            better, kept_loss = yield from self._final_comparison(weights, better)
        text = yield from self._checker.moment(weights)

        record.moments.append(Moment(point.step, point.seconds, text))
        if loss is not None:
            record.heldout_curve.append(point)
        if better:
            self.best, progress.best = weights, point
        record.heldout_loss, progress.phase_checks, progress.finished = kept_loss, reached, last

    def _final_comparison(self, weights: Weights, better_on_sample: bool) -> Sliced[tuple[bool, float]]:
        """Whether the last weights are the best, and the best's loss, on all the held-out text."""
        loss = yield from self._checker.full_loss(weights)
        if better_on_sample:
            return True, loss
        self.best = as_stored(self.best)
        earlier_loss = yield from self._checker.full_loss(self.best)
        return loss <= earlier_loss, min(loss, earlier_loss)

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
