"""Where a corpus came from, as a model file stores it."""

from dataclasses import dataclass, replace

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

    @classmethod
    def of(cls, paths: list[str], options: Options) -> "Source":
        source = cls(paths[0], "", options.encoding, options.column, options.raw, tuple(paths[1:]))
        return replace(source, where=options.where, sheet=options.sheet, rules=READING_RULES)

    @property
    def paths(self) -> tuple[str, ...]:
        return (self.path, *self.more_paths) if self.path else ()

    def options(self, mode: Mode) -> Options:
        """Those that read it the same way again."""
        options = Options(mode=mode, encoding=self.encoding, raw=self.raw)
        return replace(options, column=several(self.column), where=self.where, sheet=self.sheet)
