"""The only use of Textual's private parts. tests/tui/test_textual_internals.py fails if it stops working."""

from contextlib import suppress


def forget_drawn_lines() -> None:
    """Clear a cache that holds every line that the last 1,024 widgets drew, closed ones included."""
    with suppress(ImportError, AttributeError):  # the app then only uses more memory
        from textual._styles_cache import StylesCache

        StylesCache.get_inner_outer.cache_clear()
