"""Keys, one at a time.

Textual hands each key to whatever has the focus as it arrives. In a burst, as over a slow connection, text that
follows a Tab would land in the old field, and text that follows `p` would act as commands.
"""

import asyncio
from contextlib import suppress
from typing import Any

from textual import events
from textual.app import App
from textual.message_pump import MessagePump

from charrnn.tui.state import AppState

_PATIENCE = 1.0  # seconds for a widget to catch up, should it close meanwhile and never answer


class KeyQueue:
    """Owns the keys that have arrived but must wait for the one before them to take effect."""

    def __init__(self, app: App[Any], state: AppState) -> None:
        self._app, self._state = app, state
        self._waiting: asyncio.Queue[events.Event] = asyncio.Queue()
        self._released: events.Event | None = None

    def hold(self, event: events.Event) -> bool:
        """Take the event if it is a key that has just arrived. It comes back when its turn does."""
        is_new = isinstance(event, events.Key | events.Paste) and not event.is_forwarded
        if is_new and event is not self._released:
            self._waiting.put_nowait(event)
            return True
        return False

    async def deliver(self) -> None:
        app = self._app
        while True:
            self._released = await self._waiting.get()
            app.post_message(self._released)
            await _caught_up(app)
            for _ in range(2):  # the key bubbles up to the app, and then so does any message that it causes
                for node in (app.focused or app.screen).ancestors_with_self:
                    await _caught_up(node)
            with suppress(TimeoutError):
                async with asyncio.timeout(_PATIENCE):
                    while self._state.keys_wait:
                        await asyncio.sleep(0.01)


async def _caught_up(node: MessagePump) -> None:
    """Wait until `node` has handled every message that it now has."""
    done = asyncio.Event()
    if node.call_later(done.set):
        with suppress(TimeoutError):
            async with asyncio.timeout(_PATIENCE):
                await done.wait()
