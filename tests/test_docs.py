"""The manual's examples, run as they are written."""

import re
import shlex
from pathlib import Path

import pytest

from charrnn.tui.cli.main import cli as commands

ROOT = Path(__file__).parents[1]
PAGES = {
    path.name: path for path in (ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").glob("*.md"))
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page].read_text(encoding="utf-8"), re.M | re.S)


def test_the_command_examples_work(cli):
    used = set()
    for line in "".join(blocks("commands.md", "sh")).splitlines():
        command, _, target = line.partition(" > ")
        _, *words = shlex.split(command, comments=True)
        result = cli(*words)
        assert result.code == 0, f"{line}: {result.err}"
        if target:
            Path(target).write_text(result.out, encoding="utf-8")
        used.add(words[0])
    assert used == {name for name in commands if not name.startswith("-")}


@pytest.mark.parametrize("page", ["python.md", "format.md"])
def test_the_python_examples_work(page, capsys):
    exec("".join(blocks(page, "python")), {})
    assert capsys.readouterr().out


def test_every_flag_is_documented(cli):
    manual = PAGES["commands.md"].read_text(encoding="utf-8")
    flags = {
        flag
        for name in commands
        if name.isalpha()
        for flag in re.findall(r"--[a-z][a-z-]+", cli(name, "--help").out)
    }
    assert len(flags) > 30 and not [flag for flag in flags if flag not in manual]


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#:]+)[)#]", PAGES[page].read_text(encoding="utf-8"))
    assert not [link for link in links if not (PAGES[page].parent / link).exists()]
