"""What the Learn tab asks of its teacher, and what it hears back."""

from charrnn.engine.protocol.commands import Command
from charrnn.engine.protocol.events import Event
from charrnn.engine.values.lesson_view import GapView, WordView


class LessonCommand(Command):
    pass


class StartWord(LessonCommand):
    word: str = "hello"
    memory: bool = True


class StartGap(LessonCommand):
    gap: int


class UpdateLesson(LessonCommand):
    is_gap: bool
    times: int = 1


class DrawLesson(LessonCommand):
    temperature: float


class LessonUpdated(Event):
    lesson: WordView | GapView
