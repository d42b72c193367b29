"""The main screen's keys, by topic. The key bar, the help and the command palette are all built from these."""

from typing import Any

from textual.app import App
from textual.binding import Binding

from charrnn.engine.common.settings import Mode


def _key(keys: str, action: str, name: str, tooltip: str, shown_as: str | None = None) -> Binding:
    return Binding(keys, action, name, tooltip=tooltip, key_display=shown_as)


TOPICS = {
    "Write": [
        _key("plus,equals_sign", "turn(1)", "temperature", "Raise the temperature: wilder text", "+/-"),
        _key("minus", "turn(-1)", "cooler", "Lower the temperature: safer text"),
        _key("space", "pause", "pause", "Pause or continue the stream"),
        _key("p", "prime", "prime", "Edit the prime, the text it starts from"),
        _key("r", "restart", "restart", "Restart the stream with a new seed"),
        _key("number_sign", "seed", "seed", "Restart with a seed of your choice"),
        _key("right_square_bracket", "speed(1)", "faster", "Speed the stream up"),
        _key("left_square_bracket", "speed(-1)", "slower", "Slow the stream down"),
        _key("u", "items", "100 new", "From a list: 100 new items to choose from"),
        _key("x", "compare", "compare", "Compare three temperatures side by side"),
    ],
    "Train": [
        _key("t", "train", "train", "Pause or continue training, or train more"),
        _key("o", "open", "open", "Open a file, a folder or a model"),
        _key("e", "settings", "settings", "Change the time allowed and the model"),
        _key("h", "history", "history", "Watch it learn again, or overlay another run"),
    ],
    "Steer": [
        _key("left", "cursor(-1)", "cursor left", "Move the cursor back through the text"),
        _key("right", "cursor(1)", "cursor right", "Move the cursor on through the text"),
        _key("b", "rewind", "rewind", "Rewind to the cursor, and write on from there"),
        _key("full_stop", "step", "step", "Draw one character at the cursor"),
        _key("1", "pick(0)", "pick", "Pick a character from the bars by its number", shown_as="1-9"),
        _key("w", "write", "write", "Write your own text at the cursor"),
        _key("escape", "leave", "back", "Cancel loading, or send the cursor to the end"),
    ],
    "Look inside": [
        _key("l", "lesson", "lesson", "The hello lesson: how an RNN works"),
        _key("i", "inside", "inside", "Search for units that track quotes and more"),
        _key("n", "unit(1)", "next unit", "Colour the text by the next unit"),
        _key("N", "unit(-1)", "previous unit", "Colour the text by the previous unit"),
        _key("z", "clamp", "clamp", "Clamp the unit: high, then low, then free"),
        _key("v", "surprise", "surprise", "Colour the text by surprise, or stop colouring"),
        _key("g", "heldout", "held-out text", "Show held-out text, or the stream again"),
        _key("y", "own_text", "your text", "Show the heatmap on a text of your own"),
        _key("a", "alphabet", "alphabet view", "Heatmap rows by symbol, or by rank"),
    ],
    "Keep": [
        _key("s", "save", "save", "Save the text, the model, the losses or a figure"),
        _key("c", "copy", "copy", "Copy the text, or a list's starred items"),
        _key("asterisk", "star", "star", "Star the item at the cursor"),
        _key("k", "kept", "kept", "Starred items, earlier primes and steered text"),
    ],
    "Screen": [
        _key("m", "maximise", "maximise", "Maximise the focused pane (tab moves the focus)"),
        _key("d", "toggle_dark", "light or dark", "Switch between the light and dark themes"),
        _key("ctrl+p", "palette", "palette", "Find any action by name"),
        _key("question_mark", "help", "help", "Show every key"),
        _key("q", "quit", "quit", "Save and quit"),
    ],
}

# These work everywhere, even while typing.
ALWAYS = [
    Binding("shift+up", "turn(1)", "hotter", show=False, priority=True, tooltip="Raise the temperature"),
    Binding("shift+down", "turn(-1)", "cooler", show=False, priority=True, tooltip="Lower the temperature"),
    Binding("ctrl+c", "quit", "quit", show=False, priority=True, tooltip="Save and quit"),
]
PICKS = [Binding(str(rank + 1), f"pick({rank})", show=False) for rank in range(1, 9)]
MAIN = [binding for bindings in TOPICS.values() for binding in bindings]

# Pages share these.
KNOB = [
    Binding("plus,equals_sign", "app.turn(1)", "temperature", key_display="+/-"),
    Binding("minus", "app.turn(-1)", show=False),
]
SAVE_PICTURE = Binding("s", "app.save('svg')", "save")


def named(*names: str) -> list[Binding]:
    return [binding for name in names for binding in MAIN if binding.description == name]


def on_bar(mode: Mode) -> list[Binding]:
    """Most useful first."""
    first = named("temperature", "pause", *["100 new"] * (mode == "list"), "train", "prime", "open")
    return first + named("inside", "lesson", "restart", "save", "history", "compare", "settings", "palette")


def shown(app: App[Any], binding: Binding) -> tuple[str, str]:
    """A binding's first key and its style, for a column in the help or the palette."""
    first = next(iter(Binding.make_bindings([binding])))
    return f"{app.get_key_display(first).removesuffix('/-'):>7}  ", "bold $text-primary"
