"""The beginning of a file of any size, as text that is safe to store and to show."""

from pathlib import Path

from judge.text import printable

PREVIEW_CHARACTERS = 400


def preview(file: Path, characters: int = PREVIEW_CHARACTERS) -> str:
    """It ends in "…" if there is more."""
    with file.open("rb") as stream:
        head = stream.read(characters + 1)
        if head.isascii() and head.replace(b"\n", b"").decode().isprintable() and len(head) <= characters:
            return head.decode()  # the usual case, without a look at each character
        return printable(head + stream.read(3 * characters + 4), characters)
