"""What the user wrote or chose beside a run."""

import os
from dataclasses import dataclass, replace
from zlib import crc32

USER, MODEL = "u", "m"


def new_id() -> str:
    return os.urandom(16).hex()


@dataclass(frozen=True)
class Piece:
    """A text that the user and the model wrote together."""

    id: str
    text: str = ""
    authors: str = ""  # for each character, USER or MODEL
    continues: str = ""  # the fingerprint of the piece that it was opened from

    def __post_init__(self) -> None:
        if len(self.authors) != len(self.text) or self.authors.strip(USER + MODEL):
            raise ValueError("a piece's authors do not fit its text")

    @property
    def fingerprint(self) -> str:
        return f"{self.id}:{crc32(self.text.encode(errors='replace'))}"

    def continued(self) -> "Piece":
        """A copy to edit. It has an id of its own, so no two windows ever write to one piece."""
        return replace(self, id=new_id(), continues=self.fingerprint)


@dataclass(frozen=True)
class Notes:
    prime: str = ""
    drafts: tuple[str, ...] = ()  # earlier primes and steered text, oldest first
    starred: tuple[str, ...] = ()
    pieces: tuple[Piece, ...] = ()  # the last worked on is last
    deleted_run: str = ""  # the name that its run had, once that is deleted

    def __str__(self) -> str:
        texts = (*self.drafts, *(piece.text for piece in self.pieces))
        return "".join(f"★ {item}\n" for item in self.starred) + "".join(f"\n{text}\n" for text in texts)

    def with_piece(self, piece: Piece) -> "Notes":
        """It takes the place of the one that it continues, unless another window has written more in that."""
        others = tuple(
            each for each in self.pieces if each.id != piece.id and each.fingerprint != piece.continues
        )
        return replace(self, pieces=(*others, piece) if piece.text.strip() else others)

    def with_draft(self, text: str) -> "Notes":
        if not text.strip() or text in self.drafts:
            return self
        return replace(self, drafts=(*self.drafts, text))

    def with_star_toggled(self, item: str) -> "Notes":
        if item in self.starred:  # it becomes a draft, so that a slip of the finger loses nothing
            others = tuple(each for each in self.starred if each != item)
            return replace(self, starred=others).with_draft(item)
        return replace(self, starred=(*self.starred, item))
