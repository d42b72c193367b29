"""The dark and light themes. The choice is remembered."""

from contextlib import suppress

from textual.app import App
from textual.theme import Theme

from charrnn.engine.common.places import home

DARK = Theme(
    "charrnn-dark", primary="#6cb2f7", accent="#fb9f47", success="#6fcf97", warning="#f2c94c", error="#eb5757",
    foreground="#e4e2ee", background="#14121f", surface="#1d1a2d", panel="#282440",
)  # fmt: skip
LIGHT = Theme(
    "charrnn-light", primary="#1d68c4", accent="#c8560f", success="#1c8049", warning="#9a6a00", error="#d63a3a",
    foreground="#24212f", background="#fbfaf7", surface="#f0eee8", panel="#e4e1da", dark=False,
    variables={"text-primary": "#1d68c4", "text-accent": "#c8560f"},  # Textual would darken them to brown
)  # fmt: skip


def install(app: App[None]) -> None:
    """Call it before the app runs."""
    app.register_theme(DARK)
    app.register_theme(LIGHT)
    # Assigning to app.theme would have the first frame styled twice.
    app.set_reactive(App.theme, LIGHT.name if (home() / "light-theme").exists() else DARK.name)
    app.stylesheet.set_variables(app.get_css_variables())


def toggle(app: App[None]) -> None:
    app.theme, marker = LIGHT.name if app.current_theme.dark else DARK.name, home() / "light-theme"
    with suppress(OSError):  # it still holds until the app closes
        if app.theme == LIGHT.name:
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.touch()
        else:
            marker.unlink()
