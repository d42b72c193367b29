"""Where a corpus came from, as a model file stores it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Source:
    """How to read a corpus again, and how to tell that it is the same."""

    path: str  # absolute, or a catalogue name; "" once exported
    sha256: str = ""
    encoding: str | None = None
    column: str | None = None
    raw: bool = False
    more_paths: tuple[str, ...] = ()  # where several were given
    characters: int = 0  # 0 where not known

    @property
    def paths(self) -> tuple[str, ...]:
        return (self.path, *self.more_paths) if self.path else ()
