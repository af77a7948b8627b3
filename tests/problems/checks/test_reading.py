"""What the checks make of statements and of inputs, without running anything."""

import hashlib
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autocode_site import demo
from judge import store
from problems.checks.ranges import stated_bounds
from problems.checks.shapes import measure
from problems.checks.wording import faults_of, misquoted_limits
from problems.spec import Checking, ProblemSpec, Statement
from problems.statements.template import NEW_STATEMENT

PLAIN = ProblemSpec(title="A")
INTERACTIVE = ProblemSpec(title="A", checking=Checking(interactive=True))
WHALE = (Path(demo.__file__).parent / "packages/shy-whale/statements/README.md").read_text()
CHINESE = "# 和\n## 题目描述\n## 输入格式\n## 输出格式\n## 样例\n"
CHINESE += "### 样例输入 #1\n```\n1\n```\n### 样例输出 #1\n```\n1\n```\n## 说明\n"
GUESSING = "# 猜数\n## 交互协议\n最多查询 20 次，评测机返回大小。每行之后刷新。用 `! x` 给出最终答案。\n"
GUESSING += "## 样例\n```\ncontestant: ? 4\njudge: -1\n```\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$1 \le n \le 2 \cdot 10^5$", "n>1 n<200000"),
        (
            r"$-10^{9} \leq a_{i}, b_i \leq 10^9 + 7$.",
            "a>-1000000000 b>-1000000000 a<1000000007 b<1000000007",
        ),
        ("整数n（1≤n≤3×10^5），且m≤100,000。", "n>1 n<300000 m<100000"),
        (r"$1 \le k \le n \le 2^{31}-1$", "k>1 n<2147483647"),
        (r"$n \ge 2$ and 1 <= q <= 2e5", "n>2 q>1 q<200000"),
        (
            r"$\sum n \le 10^6$; the sum of $n \le 5$; $n \cdot m \le 9$; $2n \le 8$; $k \le 2n$",
            "",
        ),
        (r"$h \le 10^{1000}$, $|s| \le 5$, $k \le 2^n$, $x \le 9999.5^{99}$", ""),
    ],
)
def test_ranges(text, expected):
    found = [f"{each.variable}{'<>'[each.side == 'minimum']}{each.value}" for each in stated_bounds(text)]
    assert " ".join(found) == expected


@given(st.text(alphabet="n01^-*e.<=> ,{}_$", max_size=30))
def test_any_text_can_be_searched_for_ranges(text):
    assert all(each.variable for each in stated_bounds(f"n <= {text}"))


@pytest.mark.parametrize(
    ("spec", "text", "old", "new", "fault"),
    [
        (PLAIN, NEW_STATEMENT, "## Output", "## Result", "no section on the output"),
        (PLAIN, NEW_STATEMENT, "## Notes", "### Sample Input 1", "order of their numbers"),
        (PLAIN, CHINESE, "## 题目描述", "## 说明", '"输入格式" must come before "说明"'),
        (INTERACTIVE, WHALE, "lush", "ush", "flushed"),
        (INTERACTIVE, WHALE, "\njudge: ", "\n", "transcript"),
        (INTERACTIVE, GUESSING, "最多查询 20 次", "", "how many queries"),
        (INTERACTIVE, GUESSING, "最终答案", "", "final answer"),
        (INTERACTIVE, GUESSING, "返回", "", "replies"),
        (INTERACTIVE, GUESSING, "## 交互协议", "", "no section on the protocol"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_sections_and_protocols_in_english_and_chinese(spec, text, old, new, fault):
    assert faults_of(spec, Statement(text=text)) == []
    (found,) = faults_of(spec, Statement(text=text.replace(old, new)))
    assert fault in found


def test_limits_that_the_statement_quotes():
    assert misquoted_limits(PLAIN, Statement(text=NEW_STATEMENT)) == []
    assert len(misquoted_limits(PLAIN, Statement(text="时间限制：1000 ms，空间限制：512 MB"))) == 2


def test_tokens_are_counted_across_chunks(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "CHUNK_BYTES", 3)
    for seed in range(200):
        content = bytes(random.Random(seed).choices(b"12 \n", k=20))
        (tmp_path / "in").write_bytes(content)
        shape, words = measure(tmp_path / "in"), content.split()
        assert shape.tokens == len(words)
        assert shape.words_digest == hashlib.sha256(b"".join(b" " + word for word in words)).hexdigest()


def test_shapes_tell_structures_apart_but_not_seeds(tmp_path):
    def tree(parent_of):
        (tmp_path / "in").write_text("20000\n" + "".join(f"{parent_of(v)} {v}\n" for v in range(2, 20001)))
        return measure(tmp_path / "in")

    draw = random.Random(1)
    bushy, another = (tree(lambda vertex: draw.randrange(1, vertex)) for _ in range(2))
    chain, star = tree(lambda vertex: vertex - 1), tree(lambda vertex: 1)
    assert bushy.resembles(another)
    assert not any(one.resembles(other) for one, other in ((bushy, chain), (bushy, star), (chain, star)))
