"""The statements of a package, one for each language, as Markdown."""

import posixpath
import re
from dataclasses import dataclass

from judge.programs import File
from problems.formats.intake import Intake
from problems.formats.markdown import IMAGE_SUFFIXES, read_markdown
from problems.formats.package import base_name, natural_key, some_of
from problems.spec import Statement
from problems.statements import markup
from problems.statements.latex import latex_to_markdown

_FOLDERS = ("problem_statement", "statement", "")  # DOMjudge keeps a finished statement in the root
_FORMS = ("md", "tex", "txt", "pdf", "html")  # the best first
_FILE_NAME = re.compile(rf"problem(?:\.([a-z]{{2,3}}(?:-[A-Za-z]+)?))?\.({'|'.join(_FORMS)})")
_INPUT = re.compile(r"^([ \t]*)\\(?:input|include)\{([^{}\n]+)\}", re.MULTILINE)
_MAX_INPUTS = 20


@dataclass(frozen=True)
class TitledStatement:
    title: str | None
    statement: Statement


def read_statements(intake: Intake, *, interactive: bool) -> list[TitledStatement]:
    """English comes first: it is the format's default."""
    candidates = [
        (_FORMS.index(match[2]), match[1] or "en", path)
        for folder in _FOLDERS
        for path in intake.package.children(folder)
        if path in intake.package and (match := _FILE_NAME.fullmatch(base_name(path)))
    ]
    best: dict[str, str] = {}
    for _, language, path in sorted(candidates):
        best.setdefault(language, path)
    transcripts = _transcripts(intake) if interactive else ""
    languages = sorted(best, key=lambda language: (language != "en", language))
    return [_read_statement(intake, best[language], language, transcripts) for language in languages]


def _read_statement(intake: Intake, path: str, language: str, transcripts: str) -> TitledStatement:
    title = None
    name = base_name(path)
    if path.endswith(".tex"):
        title, text, files = _read_latex(intake, path)
    elif path.endswith(".md"):
        text, files = read_markdown(intake, path)
    elif path.endswith(".txt"):
        text, files = markup.code_block(intake.prose(path).strip("\n")).text + "\n", ()
    else:
        intake.note(f"{path} is not converted: the statement only links to it.")
        text, files = f"The statement is in [{name}]({name}).\n", (intake.store_as(path, name),)
    return TitledStatement(title, Statement(language=language, text=text + transcripts, files=files))


def _read_latex(intake: Intake, path: str) -> tuple[str | None, str, tuple[File, ...]]:
    folder = posixpath.dirname(path)

    def inlined(command: re.Match[str]) -> str:
        origin = _find(intake, folder, command[2], (".tex",))
        return command[1] + intake.prose(origin) if origin else command[0]

    converted = latex_to_markdown(_INPUT.sub(inlined, intake.prose(path), count=_MAX_INPUTS))
    text = converted.markdown
    files = {base_name(path): intake.store_as(path, base_name(path))}
    missing, unshowable = [], []
    for written in converted.images:
        origin = _find(intake, folder, written, (*IMAGE_SUFFIXES, ".pdf", ".eps"))
        if origin is None:
            missing.append(written)
            continue
        name = origin.removeprefix(f"{folder}/")
        files[name] = intake.store_as(origin, name)
        # The renderer looks an image up by exactly the name in the text.
        text = text.replace(f"]({markup.destination(written)})", f"]({markup.destination(name)})")
        if not name.lower().endswith(IMAGE_SUFFIXES):
            unshowable.append(name)
    if missing:
        intake.note(f"{path}: shows images that the package does not hold: {some_of(missing)}.")
    if unshowable:
        intake.note(f"{path}: browsers cannot show {some_of(unshowable)}; add a PNG or SVG of that name.")
    return converted.title, text, tuple(files.values())


def _find(intake: Intake, folder: str, written: str, suffixes: tuple[str, ...]) -> str | None:
    """A file that LaTeX names, with or without its suffix, in the first form of `suffixes` that exists."""
    stem, suffix = posixpath.splitext(written)
    if suffix.lower() not in suffixes:
        stem = written
    names = [written] if written.lower().endswith(IMAGE_SUFFIXES) and stem != written else []
    names += [stem + form for suffix in suffixes for form in (suffix, suffix.upper())]
    # A contest's booklet is typeset from above the packages, so a name may hold folders that we lack.
    for name in (*names, *map(base_name, names)):
        if (path := posixpath.normpath(posixpath.join(folder, name))) in intake.package:
            return path
    return None


def _transcripts(intake: Intake) -> str:
    paths = [path for path in intake.package.under("data/sample") if path.endswith(".interaction")]
    sections = []
    for number, path in enumerate(sorted(paths, key=natural_key), start=1):
        transcript = re.sub(r"(?m)^< ?", "judge: ", intake.prose(path).strip("\n"))
        transcript = re.sub(r"(?m)^> ?", "contestant: ", transcript)
        sections.append(f"\n## Sample Interaction {number}\n\n{markup.code_block(transcript).text}\n")
    return "".join(sections)
