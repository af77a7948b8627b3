import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.text import printable


@pytest.mark.parametrize(
    ("data", "shown"),
    [
        (b"", ""),
        (b"a\tb\nc\\d", "a\tb\nc\\d"),
        ("数据 é 🙂".encode(), "数据 é 🙂"),
        (b"\x1b[2J\r\x7f", r"\x1b[2J\x0d\x7f"),
        (b"\xed\xa0\x80", r"\xed\xa0\x80"),  # a surrogate
        (b"a\xe6\x95", r"a\xe6\x95"),  # ends inside a character
        ("\x85\ufeff\u202e".encode(), r"\xc2\x85\xef\xbb\xbf\xe2\x80\xae"),
    ],
)
def test_only_invalid_and_hidden_bytes_are_escaped(data, shown):
    assert printable(data, 100) == shown


def test_pitfall_22_nul_and_invalid_bytes_are_escaped():
    assert printable(b"\x00\xff", 100) == r"\x00\xff"


@pytest.mark.parametrize(
    ("data", "limit", "shown"),
    [
        (b"abcde", 5, "abcde"),
        (b"abcdef", 5, "abcd…"),
        ("🙂".encode() * 3, 3, "🙂🙂🙂"),
        (b"a" + "🙂".encode() * 9, 3, "a🙂…"),
        (b"a\x00\x00", 8, r"a\x00…"),
        (b"a", 0, "…"),
        (b"", 0, ""),
    ],
)
def test_a_cut_is_marked_and_splits_nothing(data, limit, shown):
    assert printable(data, limit) == shown


@settings(derandomize=True, database=None, deadline=None)
@given(st.binary(max_size=60) | st.text(max_size=60).map(str.encode), st.integers(1, 30))
def test_any_bytes_give_a_safe_prefix_of_the_whole_text(data, limit):
    shown, whole = printable(data, limit), printable(data, 10_000)
    assert len(shown) <= limit
    assert all(c in "\n\t" or unicodedata.category(c) not in ("Cc", "Cs") for c in shown)
    if len(whole) <= limit:
        assert shown == whole
    else:
        assert shown.endswith("…")
        assert whole.startswith(shown[:-1])
