from dataclasses import replace

from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol import events
from charrnn.engine.session.session import Session
from charrnn.engine.values.options import Options


class Driver:
    """A session with no thread and no screen, and the text that its events spell out."""

    def __init__(self, source=None, **options):
        self.events, self.waiting, self.text, self.surprises = [], [], "", []
        self.controls = do.Controls()
        self.session = Session(self._take, lambda: self.waiting.pop(0) if self.waiting else None)
        self.do(do.Open(source and str(source), Options(**options)))

    def _take(self, event):
        self.events.append(event)
        if isinstance(event, events.TextWritten):
            self.text = self.text[: event.start] + event.text
            self.surprises[event.start :] = event.surprises

    def do(self, *commands):
        for command in commands:
            self.session.handle(command)

    def adjust(self, **changes):
        self.controls = replace(self.controls, **changes)
        self.do(self.controls)

    def answer(self, question):
        self.do(question)
        self.settle()
        return self.last(events.Answered).answer

    def last(self, kind):
        return next((event for event in reversed(self.events) if isinstance(event, kind)), None)

    def until(self, done):
        for _ in range(1_000_000):
            if done():
                return
            self.session.tick()
        raise AssertionError("never happened")

    def settle(self):
        """Pause the stream, and let training and chores finish."""
        if self.session.generator.streaming and not self.session.generator.is_reading:
            self.do(do.TogglePause())
        self.until(lambda: self.session.wait() is None)

    def flow(self, length):
        self.adjust(speed=5000)
        self.until(lambda: len(self.text) >= length)
