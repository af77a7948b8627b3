"""Making text uniform. The encoding of prose may be guessed; that of test data never is."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from itertools import chain

from charset_normalizer import from_bytes

from judge.errors import InputError

# The marks of UTF-32 come first: one of them begins with that of UTF-16.
_WIDE_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# All control bytes but for white space, DOS's end-of-file mark and escape.
_BINARY_BYTES = bytes([*range(0x00, 0x09), *range(0x0E, 0x1A), *range(0x1C, 0x20)])


class Finding(Enum):
    """What cleaning did to a test file, or saw in it, in the words of a note."""

    WIDE = "Converted UTF-16 or UTF-32 to UTF-8"
    BOM = "Removed the byte-order mark (BOM)"
    CRLF = "Changed CRLF line endings to LF"
    DOUBLED_CR = "Read CR CR LF, which a double conversion leaves, as one line ending; check the result"
    LONE_CR = "Changed CR line endings to LF"
    FINAL_NEWLINE = "Added the missing final newline"
    NOT_UTF8 = "Kept bytes that are not UTF-8, which a program must read and print as they are"
    BINARY = "Left binary data unchanged"


class BinaryDataError(Exception):
    """The data is not text. That may show only far into a stream, so the caller must start again."""


def clean_text(data: bytes) -> bytes:
    """A test as we store it: no BOM, no UTF-16, LF line endings, a final newline. Binary data is kept."""
    try:
        return b"".join(clean_chunks([data], lambda finding: None))
    except BinaryDataError:
        return data
    except UnicodeError:
        raise InputError("the text begins as UTF-16 but is damaged; save it as UTF-8") from None


def clean_chunks(
    chunks: Iterable[bytes], report: Callable[[Finding], None], *, final_newline: bool = True
) -> Iterator[bytes]:
    """`clean_text` in constant memory. The first chunk must be long enough to show the encoding."""
    utf8 = codecs.getincrementaldecoder("utf-8")()
    last_byte = b"\n"  # an empty file stays empty
    for chunk in _with_lf(_narrowed(iter(chunks), report), report):
        if len(chunk.translate(None, _BINARY_BYTES)) != len(chunk):
            raise BinaryDataError
        try:
            utf8.decode(chunk)
        except UnicodeDecodeError:
            utf8.reset()
            report(Finding.NOT_UTF8)
        last_byte = chunk[-1:] or last_byte
        yield chunk
    if final_newline and last_byte != b"\n":
        report(Finding.FINAL_NEWLINE)
        yield b"\n"


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in _WIDE_MARKS:
        if head.startswith(mark):
            return encoding
    # Without a mark, only plain ASCII is unmistakable.
    if re.fullmatch(rb"(?:[\t\n\r -~]\0)+", head[:4096]):
        return "utf-16-le"
    if re.fullmatch(rb"(?:\0[\t\n\r -~])+", head[:4096]):
        return "utf-16-be"
    return None


def _narrowed(chunks: Iterator[bytes], report: Callable[[Finding], None]) -> Iterator[bytes]:
    head = next(chunks, b"")
    if encoding := _wide_encoding(head):
        report(Finding.WIDE)
        chunks = (text.encode() for text in codecs.iterdecode(chain([head], chunks), encoding))
        head = next(chunks, b"")
    if marks := re.match(rb"(?:\xef\xbb\xbf)++", head):
        report(Finding.BOM)
        head = head[marks.end() :]
    yield head
    yield from chunks


def _with_lf(chunks: Iterable[bytes], report: Callable[[Finding], None]) -> Iterator[bytes]:
    held = b""  # up to two CRs, whose LF may open the next chunk
    for chunk in chunks:
        data = held + chunk
        body = data.removesuffix(b"\r").removesuffix(b"\r")
        held = data[len(body) :]
        yield _endings_replaced(body, report)
    yield _endings_replaced(held, report)


def _endings_replaced(data: bytes, report: Callable[[Finding], None]) -> bytes:
    if b"\r" not in data:
        return data
    if b"\r\r\n" in data:
        report(Finding.DOUBLED_CR)
        data = data.replace(b"\r\r\n", b"\r\n")
    for ending, finding in ((b"\r\n", Finding.CRLF), (b"\r", Finding.LONE_CR)):
        if ending in data:
            report(finding)
            data = data.replace(ending, b"\n")
    return data


def decode_prose(data: bytes) -> str:
    """Text for people, in whichever encoding it seems to have, with LF line endings. It never fails."""
    text = data.decode(_wide_encoding(data) or _narrow_encoding(data), errors="replace")
    return re.sub(r"\r\r?\n|\r", "\n", text.lstrip("\ufeff")).replace("\0", "")  # PostgreSQL refuses NUL


def _narrow_encoding(data: bytes) -> str:
    if data.startswith(codecs.BOM_UTF8) or _decodes(data, "utf-8"):
        return "utf-8"
    # Statistics mislead on short texts, so two plain cases come first: everyday Chinese, and
    # Western text, whose accented letters stand apart.
    if _decodes(data, "gb2312"):
        return "gb18030"
    if not re.search(rb"[\x80-\xff]{3}", data):
        return "cp1252"
    guess = from_bytes(data, cp_isolation=["gb18030", "big5", "cp932", "cp949", "cp1251", "cp1252"]).best()
    return guess.encoding if guess else "utf-8"


def _decodes(data: bytes, encoding: str) -> bool:
    try:
        data.decode(encoding)
    except UnicodeDecodeError:
        return False
    return True
