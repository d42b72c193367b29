"""Someone at the real app, by way of Textual's Pilot."""

import asyncio
import re
import time
from contextlib import asynccontextmanager

from textual.events import Key, Paste
from textual.keys import _character_to_key

from charrnn.engine.protocol.commands import Open
from charrnn.engine.session.worker import Worker
from charrnn.engine.values.options import Options
from charrnn.tui.app.app import CharRNNApp
from tests.conftest import SMALL

ENDLESS = {"steps": 10**6, **SMALL}


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return self.app.state.text

    async def until(self, done):
        deadline = time.monotonic() + 30
        while not (result := done()):
            assert time.monotonic() < deadline, "\n".join(self.lines)
            await asyncio.sleep(0.02)
        return result

    async def see(self, *patterns):
        for pattern in patterns:
            found = await self.until(lambda pattern=pattern: re.search(pattern, "\n".join(self.lines)))
        return found

    async def press(self, *pressed, see=None):
        await self.pilot.press(*pressed)
        return see and await self.see(see)

    def burst(self, *keys):
        """Keys that arrive all at once, as they do over a slow connection."""
        for key in keys:
            name = _character_to_key(key) if len(key) == 1 else key
            self.app.post_message(Key(name, key if len(key) == 1 else None))

    def paste(self, text):
        self.app.post_message(Paste(text))

    async def do(self, action, *then, see=None):
        """By its name in the palette."""
        self.burst("ctrl+p", *action, "enter", *then)
        await self.caught_up()
        return see and await self.see(see)

    async def open(self, name, see):
        self.burst("o", *name, "enter")
        await self.see(see)

    async def caught_up(self):
        await self.until(self.app._keys._waiting.empty)
        await self.pilot.pause()

    @property
    def view(self):
        return self.app.tab.view


@asynccontextmanager
async def running(source, size=(80, 24), **options):
    with Worker() as worker:
        app = CharRNNApp(worker, Open(str(source), Options(**options)))
        async with app.run_test(size=size) as pilot:
            yield User(pilot)
