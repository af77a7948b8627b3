"""Bytes from a program, as text that is safe to store and to show."""

import codecs
import unicodedata

# Controls, and what reorders or breaks a line unseen: format characters (the BOM and the
# right-to-left override among them) and the Unicode line and paragraph separators.
_HIDDEN_CATEGORIES = frozenset({"Cc", "Cf", "Zl", "Zp", "Cs"})
_LONGEST_CHARACTER = 4  # bytes of UTF-8


def printable(data: bytes, limit: int) -> str:
    """Decode as UTF-8, with invalid bytes and hidden characters, newline and tab aside, as `\\xNN`.

    The result has at most `limit` characters (one, if `limit` is smaller). When cut, it ends in "…"
    after a whole character or escape.
    """
    head = data[: (max(limit, 0) + 1) * _LONGEST_CHARACTER]
    decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    pieces = [_shown(character) for character in decoder.decode(head, final=len(head) == len(data))]
    length = sum(map(len, pieces))
    if length <= max(limit, 0):
        return "".join(pieces)
    while pieces and length >= limit:
        length -= len(pieces.pop())
    return "".join(pieces) + "…"


def _shown(character: str) -> str:
    if character in "\n\t" or unicodedata.category(character) not in _HIDDEN_CATEGORIES:
        return character
    return "".join(f"\\x{byte:02x}" for byte in character.encode("utf-8", "surrogateescape"))
