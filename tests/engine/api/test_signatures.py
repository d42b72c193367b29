import inspect
from dataclasses import fields

import pytest

from charrnn import engine
from charrnn.engine.values.options import OptionKeywords, Options


def test_trains_keywords_are_the_commands_flags():
    assert set(OptionKeywords.__annotations__) == {each.name for each in fields(Options)}


def test_a_mistyped_keyword_is_named_at_the_call(model):
    assert "temperature" in inspect.signature(model.sample).parameters
    with pytest.raises(TypeError, match="temprature"):
        model.stream(temprature=1)


def test_every_public_name_is_there():
    assert all(callable(getattr(engine, name)) for name in engine.__all__)
