"""Reads a contest of a Verdict workspace, ready to be judged."""

from dataclasses import dataclass

from contests.folders.names import Problems, Wanted
from contests.folders.survey import Survey, survey
from contests.folders.workspace import PLAYERS, Workspace, WorkspaceContest, workspace_in
from judge.store import BlobStore
from problems.formats.package import Package
from problems.formats.verdict.layout import HOME
from problems.formats.verdict.reader import read_verdict
from problems.spec import ProblemSpec


@dataclass(frozen=True)
class Round:
    contest: WorkspaceContest
    specs: dict[str, ProblemSpec]
    survey: Survey
    notes: list[str]


def read_round(package: Package, contest_id: str | None, blobs: BlobStore) -> Round:
    if (inner := workspace_in(package)) is None:
        raise package.error("", f"is not a Verdict workspace: it has no {HOME} folder with problems in it")
    workspace = Workspace(inner, blobs)
    contest = workspace.contest(contest_id)
    if not contest.problems:
        raise inner.error("", f"the contest {contest.id} has no problems")
    read = {name: read_verdict(inner, folder, name, blobs) for name, folder in contest.problems.items()}
    wanted = [Wanted(name, (), each.spec.title, each.source_folder) for name, each in read.items()]
    found = survey(inner, Problems(wanted, list(workspace.problems)), contest.roster)
    if not found.contestants:
        example = f"{PLAYERS}/NAME/{wanted[0].label}.cpp"
        raise inner.error("", " ".join([f"has no contestants: sources go in {example}.", *found.notes]))
    notes = [f"{name}: {note}" for name, each in read.items() for note in each.notes]
    specs = {name: each.spec for name, each in read.items()}
    return Round(contest, specs, found, [*workspace.notes, *notes, *found.notes])
