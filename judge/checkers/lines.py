"""The `lines` comparator.

Each file becomes a stream without trailing blanks. A stream that has ended goes on as newlines for
ever, which is how trailing empty lines come not to matter.
"""

from collections.abc import Iterator

from judge.checkers.difference import CONTEXT_BYTES, describe, quote
from judge.checkers.spans import Span, chunk_at, chunks, common_prefix, skip

_BLANKS = b" \t\r"


def compare_lines(output: Span, answer: Span, start: int) -> str | None:
    """The files are known to be equal up to `start`, which is 0 or the start of a token in both."""
    found, expected = _Stream(output, start), _Stream(answer, start)
    before = output[max(0, start - CONTEXT_BYTES) : start]
    newlines = 0
    while found.peek() or expected.peek():
        left = found.peek() or b"\n" * len(expected.peek())
        right = expected.peek() or b"\n" * len(left)
        same = common_prefix(left, right)
        newlines += left.count(b"\n", 0, same)
        before = (before + left[:same])[-CONTEXT_BYTES:]
        found.advance(same)
        expected.advance(same)
        if same < min(len(left), len(right)):
            before = before.rpartition(b"\n")[2]
            line = output.line_at(start) + newlines
            return describe(line, expected.quote_line(before), found.quote_line(before))
    return None


class _Stream:
    def __init__(self, file: Span, start: int) -> None:
        self._pieces = filter(None, _without_trailing_blanks(file, start))
        self._pending = b""

    def peek(self) -> bytes:
        """The next bytes; none only at the end."""
        self._pending = self._pending or next(self._pieces, b"")
        return self._pending

    def advance(self, count: int) -> None:
        self._pending = self._pending[count:]

    def quote_line(self, before: bytes) -> str | None:
        """The current line, of which `before` has been read; None if only empty lines are left."""
        ahead = self._pending
        while len(ahead) < CONTEXT_BYTES and (piece := next(self._pieces, b"")):
            ahead += piece
        if before or ahead.strip(b"\n") or any(piece.strip(b"\n") for piece in self._pieces):
            return quote(before + ahead.partition(b"\n")[0], len(before))
        return None


def _without_trailing_blanks(file: Span, offset: int) -> Iterator[bytes]:
    while chunk := chunk_at(file, offset):
        if head := chunk.rstrip(_BLANKS):
            yield _trim_line_ends(head)
            offset += len(head)
        else:
            # Only what follows a run of blanks tells whether it counts, and it may be too long to hold.
            end = skip(file, offset, _BLANKS)
            if file[end : end + 1] not in (b"", b"\n"):
                yield from chunks(file.part(offset, end))
            offset = end


def _trim_line_ends(text: bytes) -> bytes:
    # CRLF and a single trailing space are the usual cases, and need no work for each line.
    for ending in (b"\r\n", b" \n"):
        if ending[0] in text:
            text = text.replace(ending, b"\n")
    if any(ending[0] in text and ending in text for ending in (b"\r\n", b" \n", b"\t\n")):
        return b"\n".join([line.rstrip(_BLANKS) for line in text.split(b"\n")])
    return text
