"""Whether a model gives its corpus back, so that sharing the model would share the text."""

from itertools import groupby

from charrnn.engine.common.arrays import Weights
from charrnn.engine.common.errors import RecitesError
from charrnn.engine.common.modes import END
from charrnn.engine.common.slices import finish
from charrnn.engine.network.stepper import Stepper
from charrnn.engine.text.alphabet import Alphabet
from charrnn.engine.text.split import Split
from charrnn.engine.values.order import Order
from charrnn.engine.values.record import Record
from charrnn.engine.values.settings import Sampling
from charrnn.engine.writing.items import find_items
from charrnn.engine.writing.neighbours import Neighbours

_READ = 3000  # characters, of the training text and of the held-out text
_RUN = 24  # characters in a row, each the model's first guess, that count as recited
_DRAWN = 300  # items
_MOST_RECITED = {"text": 0.1, "list": 0.3}


def require_discretion(record: Record, weights: Weights, split: Split | None) -> None:
    """Without the very text that it learned, the run's own losses must tell."""
    if record.may_recite_earlier_text:
        raise RecitesError("This model may recite a text that it learned before its present corpus")
    if not record.is_private:
        return
    if split is None or split.corpus.source.sha256 != record.source.sha256:
        if record.may_recite:
            raise RecitesError(
                "This model may recite its corpus, which has changed or is not at hand to check"
            )
        return
    stepper = Stepper(record.public(), weights, Alphabet(record.alphabet))  # as it will be shared
    share = _recited_items(stepper, split) if stepper.item_end else _recited_text(stepper, split)
    if share > _MOST_RECITED[record.mode]:
        raise RecitesError(
            f"This model recites its corpus: it knows about {share:.0%} by heart, and anyone who has it can read that"
        )


def _recited_text(stepper: Stepper, split: Split) -> float:
    """A predictable text can be guessed without being known, so the held-out text's share is taken off."""
    decode = split.corpus.alphabet.decode
    trained = [decode(batch.targets[:, 0]) for batch in split.training_sample(_READ, 300)]
    unseen = [split.heldout_text(_READ)] if split.holdout else []
    return _share_in_runs(stepper, trained) - _share_in_runs(stepper, unseen)


def _share_in_runs(stepper: Stepper, texts: list[str]) -> float:
    guessed = []
    for text in texts:
        state = stepper.start()
        for symbol in stepper.alphabet.encode(text).tolist():
            guessed.append(stepper.scores(state).argmax() == symbol)
            state = stepper.read(state, symbol)
    runs = (len(list(run)) for is_right, run in groupby(guessed) if is_right)
    return sum(length for length in runs if length >= _RUN) / max(1, len(guessed))


def _recited_items(stepper: Stepper, split: Split) -> float:
    """Of the items that it writes. Those that it would hit by luck are told by how many held-out ones it hits."""
    known, corpus = Neighbours(), split.corpus
    finish(known.learn(corpus))
    heldout = set(split.heldout_text(10**6).casefold().split(END))
    drawn = finish(find_items(stepper, Order(), _DRAWN, Sampling(), 0, None))
    lucky = (
        sum(item.casefold() in heldout for item in drawn) * len(corpus.items or ()) / max(1, split.holdout)
    )
    return (sum(item in known for item in drawn) - lucky) / _DRAWN
