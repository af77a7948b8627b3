import json
from collections import defaultdict
from datetime import UTC, datetime
from fractions import Fraction
from functools import cache
from pathlib import Path

from django.conf import settings
from django.template import Context, Engine
from django.utils.safestring import SafeString, mark_safe

from contests.drawing import board_context
from contests.themes import Theme
from contests.transcript.problems import described
from contests.transcript.values import Entry, Transcript
from judge.errors import InputError
from judge.values import plain_number, round_half_up
from judge.verdicts import Verdict

_ROOT = Path(__file__).parents[2]
# In a wheel, or in a checkout.
_ASSETS = next(each for each in (_ROOT / "autocode_site", _ROOT) if (each / "templates").is_dir())
_MESSAGE_CHARACTERS = 4000
# Nothing may end the script element, or look like an address to fetch.
_JSON_ESCAPES = str.maketrans({"<": r"\u003c", ">": r"\u003e", "&": r"\u0026", "/": r"\/"})


def transcript_html(transcript: Transcript, theme: str = Theme.IOI, *, embed_data: bool = True) -> str:
    """Without `embed_data` it holds no submission, and cells do not open."""
    if not settings.configured:
        settings.configure(USE_I18N=False, TIME_ZONE="UTC")
    board, specs = transcript.board, transcript.specs
    context = {
        **board_context(board, is_offline=True, has_links=embed_data),
        "transcript": transcript,
        "theme": Theme(theme).value,
        "verdicts": ["", *Verdict],
        "made_at": datetime.now(UTC),
        "problems": [
            (each, described(specs[each.label], transcript.names_tests) if each.label in specs else None)
            for each in board.problems
        ],
        "style": mark_safe(_light(_asset("site/site.css")) + _asset("contests/transcript.css")),
        "script": _asset("contests/transcript.js"),
        "data": _data(transcript) if embed_data else "",
    }
    html = _engine().get_template("contests/transcript.html").render(Context(context))
    return html.replace("://", ":&#47;&#47;")  # only users' text has any


def save_transcript(
    transcript: Transcript, path: Path, theme: str = Theme.IOI, *, embed_data: bool = True
) -> None:
    html = transcript_html(transcript, theme, embed_data=embed_data)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(html, encoding="utf-8", errors="backslashreplace")
    except OSError as error:
        raise InputError(f"{path}: the transcript cannot be written: {error.strerror}") from None


@cache
def _engine() -> Engine:
    return Engine(
        dirs=[str(_ASSETS / "templates")], builtins=["django.templatetags.i18n", "autocode_site.tags"]
    )


def _asset(name: str) -> SafeString:
    return mark_safe((_ASSETS / "static" / name).read_text(encoding="utf-8"))


def _light(style: str) -> str:
    """The themes are colours on white, so the site's dark scheme must never apply."""
    return style.replace("(prefers-color-scheme: dark)", "(max-width: 0)")


def _data(transcript: Transcript) -> SafeString:
    columns = {problem.label: index for index, problem in enumerate(transcript.board.problems)}
    teams = {row.team for row in transcript.board.rows}
    cells = defaultdict(list)
    for entry in transcript.entries:
        if entry.team in teams and entry.problem in columns:
            cells[f"cell-{entry.team}-{columns[entry.problem]}"].append(_fields(entry))
    text = json.dumps(cells, ensure_ascii=False, separators=(",", ":"), default=_number)
    return mark_safe(text.translate(_JSON_ESCAPES))


def _fields(entry: Entry) -> dict[str, object]:
    fields = {
        "verdict": entry.verdict,
        "time": entry.time_ms,
        "score": entry.score,
        "most": entry.max_score,
        "language": entry.language,
        "message": entry.message[:_MESSAGE_CHARACTERS],
        "rejudges": entry.rejudges,
        "revision": entry.revision,
        "subtasks": list(entry.subtasks),
        "tests": list(entry.tests),
    }
    return {name: value for name, value in fields.items() if value is not None and value not in ("", [])}


def _number(value: Fraction) -> int | float:
    return plain_number(value if value.denominator == 1 else round_half_up(value, 6))
