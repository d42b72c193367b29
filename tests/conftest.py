import json
import os
import random
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from charrnn.corpora import builtin, catalogue
from charrnn.engine import train
from charrnn.engine.text.corpus import load_corpus
from charrnn.engine.values.options import Options
from charrnn.tui.cli.main import main

SHARED = Path(os.environ.get("CHARRNN_SHARED", Path(__file__).parents[2] / "shared"))
SMALL = {"hidden": 32, "batch": 8, "window": 16, "threads": 1, "device": "cpu", "precision": "float32"}
SMALL_FLAGS = [str(word) for name, value in SMALL.items() for word in (f"--{name}", value)]

settings.register_profile(
    "quick",
    max_examples=30,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty home and working folder, and no way to the real download host."""
    monkeypatch.setenv("CHARRNN_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(catalogue, "HOST", "nowhere://")
    monkeypatch.setenv("SSH_CONNECTION", "1")  # so that no test touches the real clipboard
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip(f"needs other people's texts, which are not in the repository: {SHARED}")
    return SHARED


def story(paragraphs=700, seed=0):
    """Prose of our own, with quotations."""
    rng = random.Random(seed)
    who = ["First Citizen", "The old cat", "A tall sailor", "Her brother", "Nobody", "The baker"]
    did = ["walked to", "looked at", "thought about", "ran from", "sang of", "painted", "forgot"]
    what = ["the harbour", "a green door", "the morning", "six candles", "the long road", "an apple"]

    def clause():
        return f"{rng.choice(who)} {rng.choice(did)} {rng.choice(what)}"

    return "".join(f'{clause()}, and said "{clause()}."\n{clause()}.\n\n' for _ in range(paragraphs))


def made_up_names(count=600):
    rng = random.Random(0)
    syllables = [consonant + vowel for consonant in "klmnrst" for vowel in "aeio"]
    return sorted({"".join(rng.choices(syllables, k=rng.randint(2, 3))).title() for _ in range(count)})


def text_of(source, **options):
    corpus = load_corpus(source, Options(**options))
    return corpus.alphabet.decode(corpus.ids)


def saved(content, name="corpus.txt"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def _written(factory, name, text):
    path = factory.mktemp("texts") / name
    path.write_text(text, encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def prose(tmp_path_factory):
    return _written(tmp_path_factory, "prose.txt", story())


@pytest.fixture(scope="session")
def names(tmp_path_factory):
    return _written(tmp_path_factory, "names.txt", "\n".join(made_up_names()) + "\n")


@pytest.fixture(scope="session")
def model(prose):
    return train(prose, prose.with_suffix(".safetensors"), steps=250, **SMALL)


@pytest.fixture(scope="session")
def list_model(names):
    return train(names, names.with_suffix(".safetensors"), steps=150, **SMALL | {"batch": 32})


@pytest.fixture(scope="session")
def quoting_model(tmp_path_factory):
    path = _written(tmp_path_factory, "brackets.txt", builtin.brackets()[:200_000])
    return train(path, path.with_suffix(".safetensors"), steps=400, mode="text", **SMALL | {"window": 32})


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    def refused(self, *words):
        return self.code != 0 and self.err.count("\n") == 1 and all(word in self.err for word in words)


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        capsys.readouterr()
        return Result(main([str(each) for each in arguments]), *capsys.readouterr())

    return run
