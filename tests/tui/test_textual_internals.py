"""Each private part of a library that the app leans on. These fail when an upgrade takes one away."""

from textual._styles_cache import StylesCache

from charrnn.tui.widgets.textual_internals import forget_drawn_lines
from tests.tui.user import running


async def test_the_cache_of_drawn_lines_can_be_cleared(model):
    async with running(model.path) as user:
        await user.see("best weights")
        assert StylesCache.get_inner_outer.cache_info().currsize
        forget_drawn_lines()
        assert not StylesCache.get_inner_outer.cache_info().currsize
