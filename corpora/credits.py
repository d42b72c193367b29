"""Whose texts each shipped model learned from. A page or a file that passes the model on should carry this."""

from pathlib import Path


def credits_for(model: str) -> list[str]:
    """An opening sentence, then one plain-text entry for each source. Empty for a model that is not shipped."""
    files = Path(__file__).with_name("data").glob("*.credits.txt")
    named = [path for path in files if path.name == f"{model}.credits.txt"]
    return named[0].read_text("utf-8").splitlines() if named else []
