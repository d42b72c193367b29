import time

import pytest


@pytest.fixture(autouse=True)
def quick_keys(monkeypatch):
    """After each key Pilot waits up to a second for the process to idle, and the worker never does."""
    monkeypatch.setattr("textual._wait.process_time", time.thread_time)


@pytest.fixture(params=["colour", "NO_COLOR"])
def colours(request, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    if request.param == "NO_COLOR":
        monkeypatch.setenv("NO_COLOR", "1")
