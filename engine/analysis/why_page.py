"""Why this character, as HTML that needs no style sheet and no script."""

from html import escape

from charrnn.engine.common.display import visible
from charrnn.engine.values.why import Why

_FRAGMENT = """<h2>Why this character</h2><p>{}</p><pre style="font-size:18px;white-space:pre-wrap">
{}<span style="background:#222;color:#fff">{}</span></pre>
<p>The deeper the orange, the more it mattered. A blue box is where recall found it.</p><table>{}</table>"""
_SHOWN = 300  # characters, or back to where recall found it


def why_html(why: Why) -> str:
    spans: list[str] = []
    rows = []
    for place, (char, tint) in enumerate(zip(why.text, why.tints, strict=False)):
        box = ";outline:2px solid #1f5fbf" * (place == why.recalled_from)
        if spans or box or place >= len(why.text) - _SHOWN:
            spans.append(
                f'<span style="background:rgb(251 159 7/{tint:.2f}){box}">{escape(visible(char))}</span>'
            )
    for heading, bars in why.tables(5).items():
        rows.append(f'<tr><th colspan="3" align="left">{heading}')
        rows += [
            f'<tr><td>{escape(name)}<td><meter value="{n:.3f}"></meter><td>{escape(x)}' for name, x, n in bars
        ]
    return _FRAGMENT.format(escape(why.sentence), "".join(spans), escape(visible(why.char)), "".join(rows))
