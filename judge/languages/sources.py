"""Source files as people save them: with a byte-order mark, in UTF-16, or in a national code page."""

import codecs
from dataclasses import dataclass

from judge.errors import InputError

MAX_SOURCE_BYTES = 256 * 1024
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


@dataclass(frozen=True)
class Source:
    path: str
    content: bytes

    @property
    def argument(self) -> str:
        """Its path, in a form that no compiler takes for an option or a response file."""
        return self.path if self.path[0].isalnum() else f"./{self.path}"

    def as_utf8(self) -> "Source":
        return Source(self.path, source_text(self.content).encode())

    def without_utf16(self) -> "Source":
        """For compilers that take any bytes but these. String literals keep their encoding."""
        return self.as_utf8() if self.content.startswith(_UTF16_MARKS) else self


def source_text(content: bytes) -> str:
    """Never fails. A wrong guess garbles only what is not ASCII, which is nearly always a comment."""
    if content.startswith(_UTF16_MARKS):
        return content.decode("utf-16", errors="replace")
    content = content.removeprefix(codecs.BOM_UTF8)
    try:
        return content.decode()
    except UnicodeDecodeError:
        pass
    try:
        text = content.decode("gb18030")
    except UnicodeDecodeError:
        return content.decode("latin-1")
    # In Latin-1 an accented letter before an ASCII one is also a valid Chinese pair, and would swallow it.
    western = content.decode("latin-1")
    swallowed = sum(map(str.isascii, western)) - sum(map(str.isascii, text))
    return western if 2 * swallowed > sum(not letter.isascii() for letter in text) else text


def check_submission(content: bytes) -> None:
    """Refuse what cannot be anybody's source, before it costs them an attempt."""
    if len(content) > MAX_SOURCE_BYTES:
        raise InputError(f"the source is larger than the limit of {MAX_SOURCE_BYTES // 1024} KiB")
    text = source_text(content)
    if not text.strip():
        raise InputError("the source is empty")
    if "\0" in text:
        raise InputError("this is a binary file, not source code: send the source, not the compiled program")
