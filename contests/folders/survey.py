"""Everybody in a collection of folders, with all that they have handed in."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass

from contests.folders.finding import Contestant, Find, find_sources, inspected
from contests.folders.names import FileName, Problems
from contests.folders.workspace import PLAYERS, Roster
from problems.formats.package import Package, base_name, natural_key, some_of

_USUAL_HOMES = ("source", "sources", "submissions", "contestants")


@dataclass(frozen=True)
class Survey:
    package: Package
    contestants: list[Contestant]
    finds: list[Find]
    notes: list[str]


def survey(package: Package, problems: Problems, roster: Roster | None = None) -> Survey:
    """A roster makes the package a workspace. Without one, the contestants' folders are searched for."""
    home = PLAYERS if roster else _home_of_contestants(package, problems)
    roster, workspace = roster or Roster(), posixpath.dirname(home)
    ids, folders = {each.id for each in roster.listed}, {each.folder for each in roster.listed}
    contestants, notes = list(roster.listed), []
    found = {each: find_sources(package, each, problems, workspace) for each in contestants}
    idle, unlisted = [], []
    for each in _folders_as_contestants(package, home):
        if each.folder in folders or any(folder.startswith(f"{each.folder}/") for folder in folders):
            continue
        if roster.is_closed or each.id in ids:
            unlisted.append(each.folder)
        elif own := find_sources(package, each, problems, workspace):
            contestants.append(each)
            found[each] = own
        else:
            idle.append(each.folder)
    strays = [path for path in package.children(home) if path in package and _may_hold_work(package, path)]
    absent = [each.folder for each in roster.listed if each.folder not in package.folders]
    for names, text in (
        (absent, "These listed folders do not exist, or are empty"),
        (unlisted, "Left out folders that the contest does not list"),
        (idle, "Left out folders that hold no source"),
        (strays, "Left out what is in no contestant's folder"),
    ):
        if names:
            notes.append(f"{text}: {some_of(names, 20)}.")
    finds = [inspected(package, find) for each in contestants for find in found[each]]
    return Survey(package, contestants, finds, notes)


def _may_hold_work(package: Package, path: str) -> bool:
    is_link = package.files[path].size == 0 and "." not in base_name(path)  # one that we cannot follow
    return is_link or path.lower().endswith((".zip", ".rar", ".7z")) or bool(FileName.of(path).language)


def _folders_as_contestants(package: Package, home: str) -> list[Contestant]:
    folders = sorted((path for path in package.children(home) if path in package.folders), key=natural_key)
    return [Contestant(base_name(folder), base_name(folder), folder) for folder in folders]


def _home_of_contestants(package: Package, problems: Problems) -> str:
    """players/ if there is one. Else the reading under which the most sources are in place."""
    candidates = list(_candidate_homes(package))
    if players := [folder for folder in candidates if base_name(folder).lower() == PLAYERS]:
        return players[0]

    def merit(home: str) -> tuple[int, bool, int, int]:
        contestants = _folders_as_contestants(package, home)
        finds = [find for each in contestants for find in find_sources(package, each, problems, "")]
        in_place = sum(find.doubt is None for find in finds)
        are_people = not all(problems.named(each.id) for each in contestants)
        return in_place + sum(find.is_suggested for find in finds), are_people, in_place, len(home)

    return max(candidates, key=merit)


def _candidate_homes(package: Package) -> Iterator[str]:
    """The root, each folder that only wraps another, and those in the innermost that have a usual name."""
    folder = ""
    while True:
        yield folder
        inner = [path for path in package.children(folder) if path in package.folders]
        if len(inner) != 1:
            yield from (path for path in inner if base_name(path).lower() in (PLAYERS, *_USUAL_HOMES))
            return
        [folder] = inner
