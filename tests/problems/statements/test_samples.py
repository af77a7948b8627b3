import pytest

from problems.statements.render import render
from problems.statements.samples import Sample, find_samples
from problems.statements.template import NEW_STATEMENT


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("### Sample Input 1", "### Sample Output 1"),
        ("**input sample:**", "**OUTPUTSAMPLE:**"),
        ("### 样例输入 #1", "### 样例输出 #1"),
        ("说明文字\n【输入样例】", "【输出样例】"),
    ],
)
def test_labels(first, second):
    text = f"{first}\r\n```\r\n 1 2\r\n\r\n3\r\n```\r\n{second}\n\n```text\n6\n```"
    assert find_samples(text) == [Sample(" 1 2\n\n3\n", "6\n")]


def test_format_sketches_are_not_samples():
    text = (
        "The sample input below has this general form:\n```\nn\n```\n## Sample Output\nLike so:\n```\nx\n```"
    )
    assert find_samples(text) == []


def test_a_label_inside_a_block_is_not_a_label():
    assert find_samples("````\nSample Input\n```\n1\n```\nSample Output\n```\n2\n```\n````") == []


def test_blocks_pair_in_order_and_a_leftover_is_dropped():
    blocks = [("Input", "a"), ("Input", "b"), ("Output", "A"), ("Output", "B"), ("Input", "c")]
    text = "".join(f"Sample {kind}\n```\n{content}\n```\n" for kind, content in blocks)
    assert find_samples(text) == [Sample("a\n", "A\n"), Sample("b\n", "B\n")]


def test_the_template_has_one_sample_and_sound_maths():
    assert find_samples(NEW_STATEMENT) == [Sample("2 3\n", "5\n")]
    assert "math-error" not in render(NEW_STATEMENT)
