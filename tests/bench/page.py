"""The shared page: its size, how soon it opens, and how quickly it writes."""

import time
from statistics import median

from tests.bench.common import CORPORA, ours, row, scratch
from tests.browser import CHROMIUM, IDLE, chromium

# Gives the characters a second, and the longest that a timer was kept waiting meanwhile, in ms.
_WRITE = """async () => {
    let [last, longest] = [performance.now(), 0];
    const tick = () => ([last, longest] = [performance.now(), Math.max(longest, performance.now() - last)]);
    const [timer, started] = [setInterval(tick, 1), performance.now()];
    await charrnn.sample("", 2000, 0.8);
    clearInterval(timer);
    tick();
    return [2000 / ((performance.now() - started) / 1000), longest];
}"""


def _shared(corpus):
    """A model trained with no settings, as a page, and the size of its export."""
    from charrnn.engine import load

    model = load(ours("train", corpus, "--seed", 0)["model"])
    model.share(page := scratch("page.html"), force=True, confirm=True)
    model.export(export := scratch("export.safetensors"), force=True, confirm=True)
    return page, export.stat().st_size


def _opened_and_written(browser, path):
    page = browser.new_page()
    started = time.perf_counter()
    page.goto(path.as_uri())
    page.evaluate("charrnn.predict('', 1)")
    seconds = time.perf_counter() - started
    page.wait_for_selector(IDLE)
    figures = (seconds, *page.evaluate(_WRITE))
    page.close()
    return figures


def page_from_starter(seeds):
    if not CHROMIUM:
        return row("The shared page", "needs chromium")
    for name in ("alice-10k", "dog-names"):
        path, export = _shared(CORPORA.parent / "small" / f"{name}.txt")
        size = path.stat().st_size
        figure = f"{size / 1e6:.1f} MB, {size / export:.2f} times its export"
        row(f"Page of {name}: size", figure, "1.4 times", size <= 1.4 * export)
        with chromium() as browser:
            runs = [_opened_and_written(browser, path) for _ in seeds]
        seconds, speed, wait = map(median, zip(*runs, strict=True))
        row(f"Page of {name}: opens in", f"{seconds:.2f} s", "2 s", seconds <= 2)
        row(f"Page of {name}: writes", f"{speed:,.0f} characters/s", "200", speed >= 200)
        row(f"Page of {name}: longest freeze while it writes", f"{wait:.0f} ms")


def page_of_first_launch(seeds):
    size = _shared("python-prose")[0].stat().st_size
    row("Page of the first launch's model", f"{size / 1e6:.2f} MB", "under 2 MB", size < 2e6)
