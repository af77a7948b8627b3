import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.errors import InputError
from problems.formats import clean_text, decode_prose
from problems.formats.text import Finding, clean_chunks


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        (b"2\r\n1 2", b"2\n1 2\n"),
        (b"ab\r\r\ncd\r\r\n", b"ab\ncd\n"),
        (b"1\r2\r", b"1\n2\n"),
        (b"\xef\xbb\xbf3\n", b"3\n"),
        (b"\xff\xfe3\0\r\0\n\0", b"3\n"),
        (b"\xfe\xff\x003", b"3\n"),
        (b"3\0\n\0", b"3\n"),
        ("数\n".encode("utf-32"), "数\n".encode()),
        (b"", b""),
        (b"\xef\xbb\xbf", b""),
        (b" a \n\n", b" a \n\n"),
        (b"\xca\xfd\r\n", b"\xca\xfd\n"),
        (b"\0\x01\r\n\xff", b"\0\x01\r\n\xff"),
    ],
)
def test_clean_text(typed, stored):
    assert clean_text(typed) == stored


def test_damaged_utf16_is_refused():
    with pytest.raises(InputError, match="UTF-16"):
        clean_text(b"\xff\xfe3\0\n")


@given(st.lists(st.text("\r\na", min_size=1)))
def test_chunk_boundaries_change_nothing_and_cleaning_twice_neither(pieces):
    chunks = [piece.encode() for piece in pieces]
    cleaned = clean_text(b"".join(chunks))
    assert b"".join(clean_chunks(chunks, set().add)) == cleaned
    assert clean_text(cleaned) == cleaned
    assert b"\r" not in cleaned


def test_a_character_split_between_chunks_is_still_utf8():
    findings = set()
    assert b"".join(clean_chunks([b"a\xe6\x95", b"\xb0\n"], findings.add)) == "a数\n".encode()
    assert Finding.NOT_UTF8 not in findings


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("数据\n", "gbk"),
        ("给定两个整数，求它们的和。\n", "utf-16"),
        ("Café på ön – naïve\n", "cp1252"),
        ("Даны два целых числа. Найдите их сумму и выведите её на экран.\n", "cp1251"),
        ("Größe\n", "utf-8-sig"),
    ],
)
def test_prose_in_common_encodings(text, encoding):
    assert decode_prose(text.replace("\n", "\r\n").encode(encoding)) == text


@given(st.binary())
def test_any_bytes_become_prose_that_a_database_can_hold(data):
    assert b"\0" not in decode_prose(data).encode()
