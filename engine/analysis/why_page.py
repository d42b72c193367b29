"""Why this character, as HTML that needs no style sheet and no script."""

from html import escape

from charrnn.engine.common.display import visible
from charrnn.engine.values.why import Why, percent

_FRAGMENT = """<h2>Why this character</h2><p>{}</p><pre style="font-size:18px;white-space:pre-wrap">
{}<span style="background:#222;color:#fff">{}</span></pre>
<p>The deeper the orange, the more that character mattered.{}</p><table>{}</table>"""
_SHOWN = 300  # characters, or back to where recall found it


def why_html(why: Why) -> str:
    first = max(
        0, min(len(why.text) - _SHOWN, len(why.text) if why.recalled_from is None else why.recalled_from)
    )
    spans = []
    for place, tint in list(enumerate(why.tints))[first:]:
        style = f"background:rgb(251 159 7/{tint:.2f})" + ";outline:2px solid #1f5fbf" * (
            place == why.recalled_from
        )
        tip = f"{why.influence[place]:+.2f} nats"
        spans.append(f'<span style="{style}" title="{tip}">{escape(visible(why.text[place]))}</span>')
    bars = (
        f'<tr><td>{name}<td><meter value="{share:.4f}"></meter><td>{escape(percent(share))}'
        for name, share in why.bars.items()
    )
    box = "" if why.recalled_from is None else " The blue box is where recall found it."
    return _FRAGMENT.format(
        escape(why.sentence), "".join(spans), escape(visible(why.char)), box, "".join(bars)
    )
