"""A run: steps on a schedule, held-out checks, the best weights, and recovery when the loss blows up."""

import math
import time
from collections.abc import Iterator
from dataclasses import replace

import torch
from torch import Tensor

from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.record import Moment, Point, Record
from charrnn.engine.common.settings import Sampling
from charrnn.engine.common.slices import Sliced
from charrnn.engine.hardware import machine
from charrnn.engine.hardware.governor import Governor
from charrnn.engine.hardware.threads import usable_threads
from charrnn.engine.network import stepper as sampler
from charrnn.engine.network.model import Network
from charrnn.engine.network.scorer import Scorer
from charrnn.engine.storage.model_file import Weights
from charrnn.engine.text.batches import Split
from charrnn.engine.training.trainer import Trainer

_CHECKS = 20  # in each leg, after the one at its start
_POINTS = 150  # of the training curve, in each leg
_WARM_UP_STEPS = 10
_DECAY_FROM = 0.3  # of the leg; the rate then falls in a line to zero
_FINAL_CHECK_SIZE = 500_000
_MOST_ROLLBACKS = 5
_SAFE_RATE = 0.01
_MOMENT_LENGTH = 240


class Run:
    def __init__(
        self,
        record: Record,
        split: Split,
        best: Weights,
        resume: Weights | None = None,
        crowded: bool = False,
    ) -> None:
        machine.prepare()
        self.record, self.split, self.best = record, split, best
        self.notices: list[str] = []  # for the caller to show and clear
        plan, resume = record.plan, resume or {}
        live = {name: resume.get(name, value) for name, value in best.items()}
        self.network = Network(record.shape, live).to(plan.device)
        self.trainer = Trainer(self.network, split, plan)
        if resume:
            self.trainer.load_state_dict(resume)
        self._scorer = Scorer(Network(record.shape, best).to(plan.device), split.corpus.alphabet)
        self._governor = Governor(usable_threads(), first=1 if crowded else None)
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
        """The clock runs from a leg's first step to its last."""
        progress = self.record.progress
        if progress.steps > progress.leg_step and self.record.fraction < 1:
            progress.seconds += seconds

    def extend(self, seconds: float | None, steps: int | None) -> None:
        """Start another leg, with a fresh warm-up and decay."""
        record, progress = self.record, self.record.progress
        threads = record.plan.threads or (usable_threads() if steps else None)
        record.plan = replace(record.plan, seconds=seconds, steps=steps, threads=threads)
        record.progress = replace(
            progress, leg_step=progress.steps, leg_seconds=progress.seconds, leg_points=0,
            leg_checks=1 if record.moments else 0, finished=False, rollbacks=0,
        )  # fmt: skip
        self._check = None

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
        """What continuing needs, beside the best weights. Call `settle` first."""
        best = self.record.progress.best
        at_best = self.record.progress.finished and best and best.step == self.record.progress.steps
        return self.trainer.state_dict() | ({} if at_best else self.network.weights())

    def settle(self) -> bool:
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
        warmth = min(1, (progress.steps - progress.leg_step + 1) / _WARM_UP_STEPS)
        pace = 1 if record.plan.classic else warmth * min(1, (1 - record.fraction) / (1 - _DECAY_FROM))
        if record.shape.rows and record.fraction > 0.03:  # any sooner, the pace is not known
            self._mind_passes()
        started = time.perf_counter()
        loss, characters = self.trainer.step(progress.steps, pace)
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
        due = 1 + math.floor(_POINTS * math.sqrt(record.fraction))
        if losses and due > progress.leg_points:
            record.train_curve.append(Point(progress.steps, progress.seconds, progress.train_loss or 0.0))
            progress.leg_points = due
        return True

    def _passes_since_forgetting(self) -> float:
        return (self.record.progress.characters - self.record.progress.forgot_at) / self.split.train_size

    def _mind_passes(self) -> None:
        """Forget rare rows after every pass, timed so that the run ends with just one whole pass in the table."""
        record, progress, plan = self.record, self.record.progress, self.record.plan
        steps = progress.steps - progress.leg_step
        a_pass = self.split.train_size / self.split.step_size(plan.batch, plan.window)  # in steps
        since, left = self._passes_since_forgetting(), steps * (1 / record.fraction - 1) / a_pass  # in passes
        pass_is_over, last_pass_is_due = left > 1 and since >= 1, 0.75 < left <= 1 and since + left > 1.1
        if pass_is_over or last_pass_is_due:
            self.trainer.forget_rare_rows()
            progress.forgot_at = progress.characters
        elif plan.seconds and left <= 0.75 and since < 0.9 and since + left > 1.01:
            # Quicker than foreseen: stop at the end of this pass, if that gives up little of the time.
            last = steps + math.ceil((1 - since) * a_pass)
            if last > 0.9 * steps / record.fraction:
                record.plan = replace(plan, steps=min(last, plan.steps or last))

    def _checks_reached(self) -> int:
        """Checks come closer together early on, where more changes."""
        return 1 + math.floor(_CHECKS * math.sqrt(self.record.fraction))

    def _check_due(self) -> bool:
        return self._checks_reached() > self.record.progress.leg_checks or self.record.fraction >= 1

    def _checking(self) -> Iterator[None]:
        """Changes nothing until its last slice, so that a run saved in the middle just checks again."""
        record, progress = self.record, self.record.progress
        last, reached = record.fraction >= 1, self._checks_reached()
        healthy = self.settle()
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
        record.heldout_loss, progress.leg_checks, progress.finished = kept_loss, reached, last

    def _final_comparison(self, better_on_sample: bool) -> Sliced[tuple[bool, float]]:
        """Whether the last weights are the best, and the best's loss, on all the held-out text."""
        loss = yield from self._scorer.mean_loss(self.split.heldout(_FINAL_CHECK_SIZE))
        if better_on_sample:
            return True, loss
        self._scorer.network.set_weights(self.best)
        earlier_loss = yield from self._scorer.mean_loss(self.split.heldout(_FINAL_CHECK_SIZE))
        return loss <= earlier_loss, min(loss, earlier_loss)

    def _moment(self, weights: Weights) -> str:
        stepper = sampler.Stepper(self.record, weights, self.split.corpus.alphabet)
        return "".join(sampler.specimen(stepper, "", _MOMENT_LENGTH, Sampling(), seed=0))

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
        self.notices.append(
            f"The loss blew up at step {progress.steps}. Rolled back, and lowered the rate to {rate:.2g}."
        )
