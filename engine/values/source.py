"""Where a corpus came from, as a model file stores it."""

from dataclasses import dataclass

from charrnn.engine.common.modes import Mode
from charrnn.engine.values.options import Options, several

READING_RULES = 3  # rises with each release that reads some file differently


@dataclass(frozen=True)
class Source:
    """How to read a corpus again, and how to tell that it is the same."""

    path: str  # absolute, or a catalogue name; "" once exported
    sha256: str = ""
    encoding: str | None = None
    column: tuple[str, ...] | str | None = None  # formats 1 and 2 hold one name
    raw: bool = False
    more_paths: tuple[str, ...] = ()  # where several were given
    characters: int = 0  # 0 where not known
    where: tuple[str, ...] = ()
    sheet: str | None = None
    rules: int = 0  # the READING_RULES that it was read by; 0 in formats 1 and 2

    @property
    def paths(self) -> tuple[str, ...]:
        return (self.path, *self.more_paths) if self.path else ()

    def options(self, mode: Mode) -> Options:
        """Those that read it the same way again."""
        return Options(
            mode=mode,
            encoding=self.encoding,
            column=several(self.column),
            where=self.where,
            sheet=self.sheet,
            raw=self.raw,
        )
