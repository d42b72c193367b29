"""The lesson's side of the session. Importing it imports PyTorch."""

from itertools import count

from charrnn.engine.hardware.threads import single_threaded
from charrnn.engine.network.gap_lesson import GapLesson
from charrnn.engine.network.lesson import Lesson
from charrnn.engine.protocol import lesson as do
from charrnn.engine.protocol.events import Emit


class Teacher:
    """Owns the lesson's networks. It answers each command with all the numbers of those that it changed."""

    def __init__(self, emit: Emit) -> None:
        self._emit, self._seeds = emit, count()
        self._word, self._gap = Lesson(), GapLesson(gap=1, seed=0)

    @single_threaded()
    def handle(self, command: do.LessonCommand) -> None:
        changed: Lesson | GapLesson = self._word
        match command:
            case do.StartWord(word, memory):
                changed = self._word = Lesson(word, memory)
            case do.StartGap(gap):
                changed = self._gap = GapLesson(gap, next(self._seeds))
            case do.UpdateLesson(is_gap, times):
                changed = self._gap if is_gap else self._word
                changed.update(times)
            case do.DrawLesson(temperature):
                self._word.draw(temperature)
        self._emit(do.LessonUpdated(changed.snapshot()))
