import re
import tracemalloc
from decimal import Context, Decimal
from fractions import Fraction
from itertools import zip_longest
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.checkers import long_numbers, spans
from judge.checkers.compare import compare
from judge.task import Comparator

LINES = Comparator()
TOKENS = Comparator(kind="tokens")
ANY_CASE = Comparator(kind="tokens", case_sensitive=False)
SPACES = Comparator(kind="tokens", space_sensitive=True)
FLOAT = Comparator(kind="float", absolute="1e-6", relative="1e-6")
ABSOLUTE = Comparator(kind="float", absolute="1e-6")
RELATIVE = Comparator(kind="float", relative="1e-6")
MEGABYTE = 1 << 20


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compare")

    def run(comparator, output, answer):
        for name, data in (("output", output), ("answer", answer)):
            (folder / name).unlink(missing_ok=True)  # truncating makes ext4 flush the file
            (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return compare(comparator, folder / "output", folder / "answer")

    return run


@pytest.mark.parametrize(
    ("comparator", "output", "answer"),
    [
        (LINES, "", "\n \n"),
        (LINES, "a b \t\r\nc\n\n \n", "a b\nc"),
        (TOKENS, "\n a\v\fb\r\n", "a b"),
        (ANY_CASE, "yEs", "YES\n"),
        (FLOAT, "Case 1: +.5 5. 1E2 -0", "Case 1: 0.5 5 100 0"),
        (FLOAT, "nan  inf", "nan inf"),
        (RELATIVE, "1000001", "1000000"),
        (Comparator(kind="float", absolute=0), "1.0", "1"),
    ],
)
def test_matches(check, comparator, output, answer):
    assert check(comparator, output, answer) is None


@pytest.mark.parametrize(
    ("comparator", "output", "answer", "message"),
    [
        (LINES, "a\n1 2 4 \n", "a\n1 2 3\n", 'line 2: expected "1 2 3", found "1 2 4"'),
        (LINES, " a", "a", 'line 1: expected "a", found " a"'),
        (LINES, "a\tb", "a b", r'line 1: expected "a b", found "a\tb"'),
        (LINES, "a\f", "a", r'line 1: expected "a", found "a\x0c"'),
        (LINES, "a\n\nb", "a\nb", 'line 2: expected "b", found ""'),
        (LINES, "a\n\n\n", "a\nb", 'line 2: expected "b", found the end of the output'),
        (LINES, "a\n\nb", "a", 'line 3: expected the end of the output, found "b"'),
        (LINES, "数捯", "数据", 'line 1: expected "数据", found "数捯"'),
        (Comparator(case_sensitive=False), "A", "a", 'line 1: expected "a", found "A"'),
        (TOKENS, "1\n\n1.0", "1 1", 'line 3: expected "1", found "1.0"'),
        (TOKENS, "", "1", 'line 1: expected "1", found the end of the output'),
        (TOKENS, "1\n2", "1", 'line 2: expected the end of the output, found "2"'),
        (TOKENS, "yes", "YES", 'line 1: expected "YES", found "yes"'),
        (ANY_CASE, "No", "YES", 'line 1: expected "YES", found "No"'),
        (ANY_CASE, "É", "é", 'line 1: expected "é", found "É"'),
        (SPACES, "1", "1\n", r'line 1: expected "\n", found the end of the output'),
        (SPACES, "1\n 2", "1\n2", r'line 2: expected "\n", found "\n "'),
        (FLOAT, "1.0 x\n2.1", "1 x 2", 'line 2: expected "2", found "2.1"'),
        (ABSOLUTE, "1000001", "1000000", 'line 1: expected "1000000", found "1000001"'),
        (RELATIVE, "1e-400", "0", 'line 1: expected "0", found "1e-400"'),
    ],
)
def test_the_message_shows_the_first_difference(check, comparator, output, answer, message):
    assert check(comparator, output, answer) == message


@pytest.mark.parametrize("comparator", [LINES, TOKENS])
@pytest.mark.parametrize("filler", ["a", "据", "\0"])
def test_a_long_line_is_shortened_around_the_difference(check, comparator, filler):
    side = filler * 100_000
    message = check(comparator, f"{side}X{side}", f"{side}Y{side}")
    assert re.fullmatch('line 1: expected "….+Y.+…", found "….+X.+…"', message)
    assert len(message) < 400
    assert r"\xe6" not in message


def test_relative_error_is_measured_against_the_answer(check):
    half = Comparator(kind="float", relative="0.5")
    assert check(half, "1", "2") is None
    assert check(half, "2", "1") is not None


@pytest.mark.parametrize(
    ("word", "number"),
    [
        *[("nan", "1.5"), ("inf", "0"), ("inf", "1e999"), ("Infinity", "1e999"), ("1_0", "10")],
        *[("0x10", "16"), ("１", "1"), ("1,0", "1"), ("1e", "1"), (".", "0"), ("--1", "1"), ("1\0", "1")],
    ],
)
def test_pitfall_09_only_decimal_numbers_are_numbers(check, word, number):
    assert check(FLOAT, word, number) is not None
    assert check(FLOAT, number, word) is not None


@pytest.mark.parametrize("comparator", [FLOAT, ABSOLUTE])
def test_pitfall_10_an_error_exactly_at_the_tolerance_is_accepted(check, comparator):
    assert check(comparator, "0.100001000", "0.100000000") is None
    assert check(comparator, "0.099999000", "0.100000000") is None
    assert check(comparator, "0.100001000000000000000000000000000001", "0.1") is not None


@pytest.mark.parametrize("comparator", [LINES, TOKENS, FLOAT])
def test_pitfall_22_nul_in_the_output_is_escaped(check, comparator):
    assert check(comparator, b"\x00\xff", "1") == r'line 1: expected "1", found "\x00\xff"'


@pytest.mark.parametrize(
    ("comparator", "output", "answer", "matches"),
    [
        (ABSOLUTE, "9007199254740993", "9007199254740992", False),
        (ABSOLUTE, "1e999999999", "10e999999998", True),
        (FLOAT, "2e999999999", "1e999999999", False),
        (FLOAT, "1.000001e999999999", "1e999999999", True),
        (FLOAT, "1e999999999", "1", False),
        (FLOAT, "1.0 2e999 1.0\n", "1 1e999 1\n", False),
        (FLOAT, "0e999999999", "0", True),
        (ABSOLUTE, "1e-999999999", "0.000001", True),
        (ABSOLUTE, "-1e-999999999", "0.000001", False),
        (RELATIVE, "2e-999999999", "1e-999999999", False),
        (ABSOLUTE, "1<0>1", "1<0>2", False),
        (RELATIVE, "1<0>1", "1<0>2", True),
        (ABSOLUTE, "<0>1.000001<0>", "1", True),
        (ABSOLUTE, "1.000001<0>1", "1", False),
        (ABSOLUTE, "1.000000<9>", "1", True),
        (FLOAT, "1.<0>x", "1", False),
        (FLOAT, "1e<0>2", "100", True),
        (FLOAT, "0.1e1<0>", "1e<9>", True),
        (FLOAT, "1e1<0>", "1e<9>", False),
        (FLOAT, "1e<9>", "1e-<9>", False),
        (ABSOLUTE, "1e-<9>", "1e-<8>", True),
        (RELATIVE, "1e-<9>", "1e-<8>", False),
        (RELATIVE, "10e-1<0>", "1e-<9>", True),
        (ABSOLUTE, "0.000001", "1e-<9>", True),
        (ABSOLUTE, "0.000001", "-1e-<9>", False),
    ],
)
def test_huge_numbers_are_compared_exactly(check, comparator, output, answer, matches):
    output, answer = (re.sub(r"<(\d)>", lambda digit: digit[1] * MEGABYTE, text) for text in (output, answer))
    assert (check(comparator, output, answer) is None) == matches


@pytest.mark.parametrize("comparator", [LINES, TOKENS, SPACES, FLOAT])
@pytest.mark.parametrize("unit", [b"7", b" \t", b"\n", b"1234567890.1234567890 "])
def test_memory_does_not_grow_with_the_files(check, comparator, unit):
    body = unit * (4 * MEGABYTE // len(unit))
    output, answer = b"1 \n" + body + b"x", b"1\n" + body + b"y"
    tracemalloc.start()
    try:
        assert check(comparator, output, answer) is not None
        assert tracemalloc.get_traced_memory()[1] < 2 * MEGABYTE
    finally:
        tracemalloc.stop()


# The oracles below hold whole files, and return the line of the first difference.


def naive_lines(output, answer):
    found, expected = ([line.rstrip(b" \t\r") for line in data.split(b"\n")] for data in (output, answer))
    pairs = enumerate(zip_longest(found, expected, fillvalue=b""), 1)
    return next((line for line, (left, right) in pairs if left != right), None)


def naive_tokens(comparator, output, answer):
    if not comparator.case_sensitive:
        output, answer = output.lower(), answer.lower()
    pattern = rb"\s+|\S+" if comparator.space_sensitive else rb"\S+"
    for found, expected in zip_longest(re.finditer(pattern, output), re.finditer(pattern, answer)):
        if found and expected and naive_match(comparator, found[0], expected[0]):
            continue
        offset = found.start() if found else len(output)
        while found and expected and offset < found.end():
            if not expected[0].startswith(output[found.start() : offset + 1]):
                break
            offset += 1
        return output[:offset].count(b"\n") + 1
    return None


def naive_match(comparator, found, expected):
    number = re.compile(rb"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
    if comparator.kind != "float" or not (number.fullmatch(found) and number.fullmatch(expected)):
        return found == expected
    value, target = Fraction(found.decode()), Fraction(expected.decode())
    allowed = max(Fraction(comparator.absolute or 0), Fraction(comparator.relative or 0) * abs(target))
    return abs(value - target) <= allowed


def line_of(message):
    return message and int(re.match(r"line (\d+): ", message)[1])


GAPS = [b"", b" ", b"\n", b"\t", b"\r", b"\r\n", b" \n", b"\v", b"  \t ", b"\n\n"]
WORDS = [b"a", b"A", b"1", b"0", b"1.0", b"1.4", b".", b"-", b"e1 ", b"E-1 ", b"_", b"nan", b"\0", b"\x85"]
quick = settings(max_examples=300, derandomize=True, database=None, deadline=None)
chunk_sizes = st.sampled_from([1, 2, 3, 5, 8, 1000])


@st.composite
def similar_files(draw):
    pieces = st.sampled_from(GAPS + WORDS)
    answer = draw(st.lists(pieces, max_size=14))
    output = answer.copy()
    for index in draw(st.lists(st.integers(0, len(answer)), max_size=3)):
        output[index : index + draw(st.integers(0, 1))] = [draw(st.sampled_from(GAPS) | pieces)]
    return draw(st.permutations([b"".join(output), b"".join(answer)]))


@quick
@given(similar_files(), chunk_sizes)
def test_lines_agrees_with_the_oracle(check, files, chunk_size):
    with patch.object(spans, "CHUNK_BYTES", chunk_size):
        message = check(LINES, *files)
    assert line_of(message) == naive_lines(*files)
    assert message == check(LINES, *files)


@quick
@given(similar_files(), chunk_sizes, st.booleans(), st.booleans(), st.sampled_from([None, "0.4"]))
def test_tokens_and_float_agree_with_the_oracle(check, files, chunk_size, case, space, absolute):
    kind = "float" if absolute else "tokens"
    comparator = Comparator(kind=kind, case_sensitive=case, space_sensitive=space, absolute=absolute)
    with patch.object(spans, "CHUNK_BYTES", chunk_size):
        message = check(comparator, *files)
    assert line_of(message) == naive_tokens(comparator, *files)
    assert message == check(comparator, *files)


def decimals(digits, exponents):
    return st.builds(lambda value, exponent: Decimal(f"{value}e{exponent}"), digits, exponents)


tolerances = decimals(st.integers(0, 999), st.integers(-20, 1) | st.sampled_from([-325, 307]))


@quick
@given(
    target=decimals(st.integers(-(10**20), 10**20), st.integers(-25, 5) | st.sampled_from([-335, 290, 308])),
    absolute=st.none() | tolerances,
    relative=tolerances,
    side=st.sampled_from([1, -1]),
    nudge=decimals(st.integers(-1, 1), st.integers(-40, 0)),
    style=st.sampled_from("fe"),
    block_digits=st.sampled_from([1, 3, 600]),
)
def test_every_method_is_exact_at_the_edge(
    check, target, absolute, relative, side, nudge, style, block_digits
):
    comparator = Comparator(kind="float", absolute=absolute, relative=relative)
    exact = Context(prec=2000)
    allowed = max(absolute or Decimal(0), exact.multiply(relative, target.copy_abs()))
    value = exact.fma(exact.fma(allowed, nudge, allowed), side, target)
    output, answer = format(value, style).encode(), format(target, "e").encode()
    matches = naive_match(comparator, output, answer)
    assert (check(comparator, output, answer) is None) == matches
    with patch.object(spans, "CHUNK_BYTES", 2), patch.object(long_numbers, "BLOCK_DIGITS", block_digits):
        assert (check(comparator, output, answer) is None) == matches
