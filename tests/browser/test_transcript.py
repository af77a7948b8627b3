"""The transcript in Chromium, from disk, with nothing to fetch."""

from fractions import Fraction

from playwright.sync_api import expect

from contests.rules.standings import Team
from contests.transcript import of_results, save_transcript
from judge.results import Result
from problems.spec import ProblemSpec

NASTY = "</script><img src=x onerror=alert(1)> http://example.invalid/"
FILE = "0" * 64
SPEC = ProblemSpec(
    title="Sums",
    limits={"time_ms": 1500, "memory_mib": 128, "stack_mib": 16, "output_kib": 4096},
    checking={"comparator": {"kind": "float", "absolute": "0.001"}},
    tests=[{"name": name, "input": FILE, "answer": FILE, "points": 5} for name in ("one", "two", "three")],
    scoring={
        "groups": [
            {"name": "small", "tests": ["one"], "rule": {"fold": "min", "points": 30}},
            {"name": "large", "tests": ["two"], "rule": {"fold": "min", "points": 60}},
            {"name": "huge", "tests": ["three"], "rule": {"points": 10}, "depends_on": ["large"]},
        ]
    },
)
PARTLY = Result(
    verdict="WA",
    score=30,
    max_score=100,
    message=NASTY,
    groups=[
        {"name": "small", "verdict": "AC", "score": 30, "max_score": 30},
        {"name": "large", "verdict": "WA", "score": 0, "max_score": 60},
        {"name": "huge", "verdict": "SKIPPED", "score": 0, "max_score": 10},
    ],
    tests=[
        {"name": "one", "verdict": "AC", "share": 1, "time_ms": 12, "memory_kb": 2048},
        {"name": "two", "verdict": "WA", "time_ms": 34, "memory_kb": 3072, "message": "line 7: expected 1"},
        {"name": "three", "verdict": "SKIPPED"},
    ],
)


def texts(rows):
    return [" ".join(text.split()) for text in rows.all_inner_texts()]


def test_the_transcript_works_with_every_request_blocked(new_page, tmp_path):
    scores = [100, 80, 41, 20, 0]
    teams = [Team(9, NASTY), *(Team(n, f"team {n}") for n in range(len(scores)))]
    results = {(n, "A"): PARTLY.replace(score=Fraction(score)) for n, score in enumerate(scores)}
    file = tmp_path / "transcript.html"
    save_transcript(of_results("Spring", "spring", teams, {"A": SPEC}, {**results, (9, "A"): PARTLY}), file)
    assert not any(words in file.read_text() for words in ("http://", "https://", "<link", "<script src"))

    page, asked = new_page(offline=True, color_scheme="dark"), []
    page.on("request", lambda request: asked.append(request.url))
    page.route(lambda url: url != file.as_uri(), lambda route: route.abort())
    page.goto(file.as_uri())
    cells = page.locator(".board td > a")
    assert [each.get_attribute("class")[-1] for each in cells.all()] == list("543210")

    page.get_by_role("link", name="30/100").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("heading")).to_have_text(f"{NASTY} · A")
    expect(dialog.locator("pre")).to_have_text(NASTY)
    assert texts(dialog.locator("tbody tr")) == [
        "small full 30 / 30",
        "large none 0 / 60",
        "huge skipped 0 / 10",
        "one ✓ Accepted 5 / 5 12 ms 2.0 MiB",
        "two ✗ Wrong answer 0 / 5 34 ms 3.0 MiB line 7: expected 1",
        "three – Skipped 0 / 5",
    ]
    page.keyboard.press("Escape")
    expect(dialog).to_be_hidden()

    page.get_by_role("link", name="A", exact=True).click()
    problem = page.locator(":target")
    assert texts(problem.locator("dd")) == ["1.5 s", "128 MiB", "16 MiB", "4096 KiB", "float, absolute 0.001"]
    assert texts(problem.locator("tbody tr"))[2:4] == [
        "huge 10 5 three large sum",
        "one 5 small one.in one.ans",
    ]
    assert texts(page.locator(".statistics dd")) == ["6", "100", "45.2", "0"]
    assert "From 40 to under 50: 1 team" in page.locator(".chart title").all_text_contents()

    def colour(element):
        return element.evaluate("each => getComputedStyle(each).backgroundColor")

    colours = set()
    for theme in ("ioi", "joi", "plain"):
        page.get_by_label("Theme").select_option(theme)
        colours |= {colour(each) for each in cells.all()}
    assert len(colours) == 3 * 5 + 1
    assert colour(page.locator("body")) == colour(cells.last) == "rgb(255, 255, 255)"
    page.emulate_media(media="print")
    expect(page.get_by_label("Theme")).to_be_hidden()
    assert asked == [file.as_uri()]
