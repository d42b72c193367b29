"""The main screen's keys, by topic, each with the pane that acts on it.

The key bar, the help and the command palette are all built from these.
"""

from typing import Any

from textual.app import App
from textual.binding import Binding

from charrnn.engine.common.modes import ModeRules


def routed(action: str) -> str:
    """Textual's form of an action such as `generator.turn(1)`, which belongs to a pane."""
    owner, _, call = action.partition(".")
    return f"app.pane({owner!r}, {call!r})" if call and owner != "app" else action


def _key(keys: str, action: str, name: str, tooltip: str, shown_as: str | None = None) -> Binding:
    return Binding(keys, routed(action), name, tooltip=tooltip, key_display=shown_as)


TOPICS = {
    "Write": [
        _key(
            "plus,equals_sign",
            "generator.turn(1)",
            "temperature",
            "Raise the temperature: wilder text",
            "+/-",
        ),
        _key("minus", "generator.turn(-1)", "cooler", "Lower the temperature: safer text"),
        _key("space", "generator.pause", "pause", "Pause or continue the stream"),
        _key("p", "generator.prime", "prime", "Edit the prime, the text it starts from"),
        _key("r", "generator.restart", "restart", "Restart the stream with a new seed"),
        _key("number_sign", "generator.seed", "seed", "Restart with a seed of your choice"),
        _key("right_square_bracket", "generator.speed(1)", "faster", "Speed the stream up"),
        _key("left_square_bracket", "generator.speed(-1)", "slower", "Slow the stream down"),
        _key("u", "app.items", "100 new", "From a list: 100 new items to choose from"),
        _key("x", "app.compare", "three ways", "Compare three temperatures side by side"),
    ],
    "Train": [
        _key("t", "training.train", "train", "Pause or continue training, or train more"),
        _key("o", "corpus.open", "open", "Open a file, a folder or a model"),
        _key("e", "training.settings", "settings", "Change the time allowed and the model"),
        _key("L", "corpus.switch_mode", "list or text", "Learn this corpus again, as a list or as text"),
        _key("S", "training.scratch", "scratch", "Start this corpus again from nothing"),
        _key("h", "app.history", "history", "Watch it learn again, or compare runs"),
    ],
    "Steer": [
        _key("left", "generator.cursor(-1)", "cursor left", "Move the cursor back; enter rewinds to it"),
        _key("right", "generator.cursor(1)", "cursor right", "Move the cursor on through the text"),
        _key("full_stop", "generator.step", "step", "Draw one character at the cursor"),
        _key("1", "heatmap.pick(0)", "pick", "Pick a character from the bars by its number", shown_as="1-9"),
        _key("w", "app.write", "write", "Write together, from the cursor or where you left off"),
        _key("escape", "leave", "back", "Cancel loading, or send the cursor to the end"),
    ],
    "Look inside": [
        _key("l", "app.lesson", "lesson", "The hello lesson: how an RNN works"),
        _key("i", "inside", "inside", "Units that track quotes and more; the gates"),
        _key("n", "units.unit(1)", "next unit", "Colour the text by the next unit"),
        _key("N", "units.unit(-1)", "previous unit", "Colour the text by the previous unit"),
        _key("z", "units.clamp", "clamp", "Clamp the unit: high, then low, then free"),
        _key("v", "generator.surprise", "surprise", "Colour the text by surprise, or stop colouring"),
        _key("g", "generator.heldout", "held-out text", "Show held-out text, or the stream again"),
        _key("y", "generator.own_text", "your text", "Show the heatmap on a text of your own"),
        _key("a", "heatmap.alphabet", "alphabet view", "Heatmap rows by symbol, or by rank"),
    ],
    "Keep": [
        _key("s", "generator.save", "save", "Save the text, the model, the losses or a figure"),
        _key("c", "generator.copy", "copy", "Copy the text, or a list's starred items"),
        _key("asterisk", "generator.star", "star", "Star the item at the cursor"),
    ],
    "Screen": [
        _key("m", "maximise", "maximise", "Maximise the focused pane (tab moves the focus)"),
        _key("d", "app.toggle_dark", "light or dark", "Switch between the light and dark themes"),
        _key("ctrl+p", "app.palette", "palette", "Find any action by name"),
        _key("question_mark", "app.help", "help", "Show every key"),
        _key("q", "app.quit", "quit", "Save and quit"),
    ],
}

# These work everywhere, even while typing.
ALWAYS = [
    Binding(
        "shift+up",
        routed("generator.turn(1)"),
        "hotter",
        show=False,
        priority=True,
        tooltip="Raise the temperature",
    ),
    Binding(
        "shift+down",
        routed("generator.turn(-1)"),
        "cooler",
        show=False,
        priority=True,
        tooltip="Lower the temperature",
    ),
    Binding("ctrl+c", "quit", "quit", show=False, priority=True, tooltip="Save and quit"),
]
PICKS = [Binding(str(rank + 1), routed(f"heatmap.pick({rank})"), show=False) for rank in range(1, 9)]
MAIN = [binding for bindings in TOPICS.values() for binding in bindings]

# Pages share these.
KNOB = [
    Binding("plus,equals_sign", routed("generator.turn(1)"), "temperature", key_display="+/-"),
    Binding("minus", routed("generator.turn(-1)"), show=False),
]
SAVE_PICTURE = Binding("s", routed("generator.save('picture')"), "save")


def named(*names: str) -> list[Binding]:
    return [binding for name in names for binding in MAIN if binding.description == name]


def on_bar(rules: ModeRules) -> list[Binding]:
    """Most useful first."""
    first = named("temperature", *rules.extra_keys, "lesson", "open", "train", "pause", "prime", "inside")
    return first + named("history", "save", "settings", "restart", "three ways", "palette")


def shown(app: App[Any], binding: Binding) -> tuple[str, str]:
    """A binding's first key and its style, for a column in the help or the palette."""
    first = next(iter(Binding.make_bindings([binding])))
    return f"{app.get_key_display(first).removesuffix('/-'):>7}  ", "bold $text-primary"
