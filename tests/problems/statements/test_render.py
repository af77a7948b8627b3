import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from problems.statements.maths import MAX_FORMULA_LENGTH
from problems.statements.render import render


def formulas(markdown):
    return [re.sub("<[^>]*>", "", found) for found in re.findall("<math.*?</math>", render(markdown))]


def test_the_title_is_dropped_and_headings_start_at_h2():
    assert render("# T\n## A\n### B") == "<h2>A</h2>\n<h3>B</h3>\n"
    assert render("# T\n# A\n## B") == "<h2>A</h2>\n<h3>B</h3>\n"
    assert render("text\n### A") == "<p>text</p>\n<h2>A</h2>\n"


def test_tables_align_by_class():
    assert '<td class="align-right"><math><mi>n</mi></math></td>' in render("| a |\n|--:|\n| $n$ |")


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("给定$n$个整数，第1$i$个", ["n", "i"]),
        (r"3$\times$3", ["×"]),
        ("$a*b$ and $c*d_1$", ["a∗b", "c∗d1"]),
        (r"$ n $ and $ 1 \le n $", ["n", "1≤n"]),
        ("$5 and $6", []),
        ("$5,$6", []),
        ("$HOME or $PATH", []),
        ("pay $5 for $n$ items", ["n"]),
        (r"\$a\$ and `$b$`", []),
        ("$$a$$ or $$b$$", ["a", "b"]),
        ("so\n$$\na\n$$\nholds", ["a"]),
        (r"$\mbox{odd}$", ["odd"]),
    ],
)
def test_what_is_maths(markdown, expected):
    assert formulas(markdown) == expected


def test_display_maths_keeps_its_layout():
    html = render("$$\n\\begin{cases} 1 & \\texttt{a} \\\\ 2 & b \\end{cases}\n$$")
    assert html.startswith('<div class="math-block"><math display="block">')
    assert "text-align:left" in html
    assert "<mtext><code>a</code></mtext>" in html


def test_bad_maths_shows_its_source_and_the_cause():
    assert render(r"$\nope <b>$") == (
        '<p><code class="math-error" title="Unknown command &quot;\\nope&quot;.">'
        "\\nope &lt;b&gt;</code></p>\n"
    )


@pytest.mark.parametrize("opening", ["{", r"\sqrt", "x^{", r"\left("])
@pytest.mark.parametrize("length", [MAX_FORMULA_LENGTH - 1, 100_000])
def test_deep_formulas_do_not_overflow_the_stack(opening, length):
    html = render(f"${opening * (length // len(opening))}{{$")
    assert "math-error" in html
    assert ("at most" in html) == (length > MAX_FORMULA_LENGTH)


def test_formulas_cannot_define_commands():
    assert "cannot define" in render(r"$\newcommand{\a}{{\a}}\a$")


def test_raw_html_is_text():
    assert render("<script>a</script>") == "<p>&lt;script&gt;a&lt;/script&gt;</p>\n"
    assert "<img" not in render(r"$\text{<img src=x>}$")


@pytest.mark.parametrize(
    "address", ["javascript:a()", "JaVaScript:a", "java&#115;cript:a", "data:text/html,a", "data:image/png;a"]
)
def test_unsafe_links_are_dead(address):
    assert "href" not in render(f"[a]({address}) <{address}>")


def test_links_and_footnotes_work():
    html = render("[a](https://example.org/) b[^1]\n\n[^1]: c")
    assert '<a href="https://example.org/" rel="noopener noreferrer">a</a>' in html
    assert 'href="#fn1"' in html
    assert '<li id="fn1"' in html


def test_images_are_shown_only_when_resolved():
    files = {"图 1.png": "/files/1", "b": "data:image/png;base64,AA=="}
    html = render("![A](<图 1.png>) ![B](b) ![C & D](https://example.org/c.png)", files.get)
    assert re.findall('<img src="(.*?)" alt="(.)">', html) == [("/files/1", "A"), (files["b"], "B")]
    assert '<span class="missing-image">C &amp; D</span>' in html


@pytest.mark.parametrize(
    "url", ["https://example.org/a", "//example.org", "/\\example.org", "/\t/example.org"]
)
def test_an_image_on_another_host_is_refused_even_if_resolved(url):
    assert "<img" not in render("![a](a)", lambda name: url)


def test_a_sample_is_one_div_of_two_figures():
    html = render("### Sample Input 1\n```\n1 < 2\n```\n### Sample Output 1\n\n```text\nyes\n```\nAfter")
    assert html == (
        '<div class="sample">'
        "<figure><figcaption>Sample Input 1</figcaption><pre>1 &lt; 2\n</pre></figure>"
        "<figure><figcaption>Sample Output 1</figcaption><pre>yes\n</pre></figure>"
        "</div>\n<p>After</p>\n"
    )


def test_text_around_sample_labels_keeps_its_place():
    html = render("前言\n**样例输入**\n```\n1\n```\n中间\n\n样例输出\n```\n2\n```")
    assert re.sub(r"<[^>]*>|\s", "", html) == "前言样例输入1中间样例输出2"
    assert html.count('<div class="sample">') == 2


def test_a_sample_keeps_a_leading_blank_line():
    assert "<pre>\n\nx\n</pre>" in render("Sample Input\n```\n\nx\n```")


def test_code_blocks_are_coloured_without_line_ids():
    assert (
        render("```cpp\nint\n```")
        == '<pre class="highlight"><code><span class="kt">int</span></code></pre>\n'
    )


FRAGMENTS = ["$", "$$", "\\", "`", "```\n", "\n", "[", "](", ")", "![", "<script>", "|", "# ", "[^1]", ": "]


@settings(deadline=None)
@given(st.lists(st.sampled_from([*FRAGMENTS, "Sample Input\n", "- ", "x", "\ud800", "\x00"]), max_size=25))
def test_any_text_renders_safely(fragments):
    assert not re.search("<(script|img|h1)", render("".join(fragments)))


def test_a_formula_stays_on_one_line_with_the_punctuation_that_touches_it():
    html = render("$a$ is small ($b$).")
    assert html.count('<span class="nowrap">') == 1
    assert '<span class="nowrap">(<math><mi>b</mi></math>).</span>' in html
