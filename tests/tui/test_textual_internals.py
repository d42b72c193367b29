"""Each private part of a library that the app leans on. These fail when an upgrade takes one away."""

from pathlib import Path

from textual._styles_cache import StylesCache

from charrnn.tui.widgets.textual_internals import forget_drawn_lines
from tests.tui.user import running


async def test_the_cache_of_drawn_lines_can_be_cleared(model):
    async with running(model.path) as user:
        await user.see("best weights")
        assert StylesCache.get_inner_outer.cache_info().currsize
        forget_drawn_lines()
        assert not StylesCache.get_inner_outer.cache_info().currsize


async def test_the_file_picker_still_calls_its_two_hooks(model, monkeypatch):
    Path("[b]old").mkdir()
    monkeypatch.chdir("[b]old")
    async with running(model.path, size=(160, 36)) as user:
        await user.press("o", see="Folder")
        await user.see(r"\[b\]old")
