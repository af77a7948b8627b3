"""A small, working problem of each kind. Each folder here is an AutoCode package with no generated tests."""

import json
import re
from pathlib import Path
from typing import Literal, get_args

from pydantic import TypeAdapter, ValidationError

from judge.errors import InputError
from judge.store import BlobStore
from judge.values import Name, explain
from problems.formats import read_problem
from problems.spec import JuryProgram, ProblemSpec, ProgramKind, Role, Statement
from problems.statements.template import NEW_STATEMENT, NEW_TUTORIAL

Kind = Literal["plain", "checker", "interactive"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_HERE = Path(__file__).parent
_PLACEHOLDER = "Title"


def starter(kind: Kind, title: str, blobs: BlobStore) -> ProblemSpec:
    """Once its tests are generated, it passes every gate."""
    spec, title = read_problem(_HERE / kind, blobs).spec, _checked(title)
    text, tutorial = (_headed(each, title) for each in (spec.statement.text, spec.statement.tutorial))
    return spec.replace(title=title, statements=[spec.statement.replace(text=text, tutorial=tutorial)])


def blank(title: str) -> ProblemSpec:
    """For a setter who has tests and nothing else."""
    statement = Statement(
        text=_headed(NEW_STATEMENT, _checked(title)), tutorial=_headed(NEW_TUTORIAL, _checked(title))
    )
    return ProblemSpec(title=_checked(title), statements=(statement,), profile="tests_only")


def starter_files(kind: Kind, title: str) -> dict[str, bytes]:
    """The same problem as a package, by path."""
    folder, title = _HERE / kind, _checked(title)
    files = {}
    for file in sorted(folder.rglob("*")):
        if file.is_file():
            text = file.read_text(encoding="utf-8")
            if file.suffix == ".md":
                text = _headed(text, title)
            elif file.name == "autocode.json":
                text = text.replace(json.dumps(_PLACEHOLDER), json.dumps(title, ensure_ascii=False), 1)
            files[file.relative_to(folder).as_posix()] = text.encode()
    return files


def kind_of(spec: ProblemSpec) -> Kind:
    return "interactive" if spec.checking.interactive else "checker" if spec.checking.use_checker else "plain"


def template(
    what: ProgramKind, blobs: BlobStore, *, kind: Kind = "plain", role: Role = "main"
) -> JuryProgram:
    """One program of a starter, to add to any problem. `role` matters only for a solution."""
    own_starters: dict[ProgramKind, Kind] = {"checker": "checker", "interactor": "interactive"}
    spec = read_problem(_HERE / own_starters.get(what, kind), blobs).spec
    if what != "solution":
        return spec.programs_of(what)[0]
    first = spec.programs_of("solution")[0]
    return spec.solution(role) or first.replace(name=role, path=f"solutions/{role}.cpp", role=role)


def _checked(title: str) -> str:
    try:
        return TypeAdapter(Name).validate_python(" ".join(title.split()))
    except ValidationError as error:
        raise InputError(f"the title cannot be used: {explain(error)}") from None


def _headed(markdown: str, title: str) -> str:
    plain = re.sub(r"([\\`*_\[\]<>$&#~])", r"\\\1", title)
    return markdown.replace(f"# {_PLACEHOLDER}", f"# {plain}", 1)
