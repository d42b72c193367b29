import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from charrnn.corpora import catalogue
from charrnn.engine import CharRNNError
from charrnn.engine.storage import paths
from charrnn.engine.text.corpus import load_corpus

FILES = {
    "shakespeare": ("corpora/shakespeare.txt", "First Citizen:", "waking.\n"),
    "names": ("corpora/names.txt", "emma", "zzyzx"),
    "war-and-peace": ("downloads/2600-0.txt", "BOOK ONE", "conscious."),
    "alice": ("downloads/11-0.txt", "CHAPTER I.", "THE END"),
    "journey-to-the-west": ("downloads/23962-0.txt", "第一回", ""),
    "calculus-latex": ("downloads/33283-t.tex", "\\AltChapter{Prologue}", "Mathematics}."),
}


@contextmanager
def serving(content, monkeypatch, statuses=()):
    statuses = list(statuses)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(statuses.pop(0) if statuses else 200)
            self.end_headers()
            self.wfile.write(content)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setattr(catalogue, "HOST", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield
        finally:
            server.shutdown()
            monkeypatch.setattr(catalogue, "HOST", "nowhere://")


@pytest.mark.parametrize("name", FILES)
def test_a_download_is_checked_trimmed_and_cached(shared, monkeypatch, name):
    file, first, last = FILES[name]
    progress = []
    with serving((shared / file).read_bytes(), monkeypatch):
        corpus = load_corpus(name, report=lambda *each: progress.append(each))
    text = corpus.alphabet.decode(corpus.ids)
    assert text.startswith(first) and text.endswith(last) and "Gutenberg" not in text
    assert ("Downloading", 1) in progress
    assert load_corpus(name).source == corpus.source


def test_the_wrong_bytes_are_not_kept(monkeypatch):
    with serving(b"a login page", monkeypatch), pytest.raises(CharRNNError, match="wrong hash"):
        load_corpus("alice")
    assert not list(paths.download_path("alice").parent.iterdir())


def test_offline_the_message_says_where_to_put_the_file(cli):
    assert cli("train", "alice").refused("download failed", str(paths.download_path("alice")))


def test_a_question_to_a_model_downloads_nothing_unasked(cli, prose):
    assert cli("copies", "shakespeare-ready", prose).refused("add --corpus shakespeare")
    assert cli("copies", "shakespeare-ready", prose, "--corpus", "shakespeare").refused("download failed")


def test_a_busy_server_is_tried_again_and_then_named(shared, monkeypatch):
    monkeypatch.setattr("charrnn.corpora.download._PAUSE", 0)
    content = (shared / "corpora/names.txt").read_bytes()
    with (
        serving(content, monkeypatch, [429, 429]),
        pytest.raises(CharRNNError, match="429 Too Many Requests"),
    ):
        load_corpus("names")
    with serving(content, monkeypatch, [429]):
        assert load_corpus("names").items


def test_a_certificate_error_is_named(monkeypatch):
    monkeypatch.setattr("charrnn.corpora.download._PAUSE", 0)
    with serving(b"", monkeypatch), pytest.raises(CharRNNError, match="certificate"):
        monkeypatch.setattr(catalogue, "HOST", catalogue.HOST.replace("http:", "https:"))
        load_corpus("names")
