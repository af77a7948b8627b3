from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from rich.text import Text

from autocode_site.cli import options
from autocode_site.cli.output import (
    Exit,
    coloured,
    complain,
    print_json,
    progress,
    remark,
    safe,
    stdout,
    table,
)
from contests.folders.finding import Contestant, Doubt, Find, source_of
from contests.folders.grading import Round, read_round
from contests.rules.board import Board
from contests.rules.standings import Team
from contests.themes import Theme
from judge.engine import Engine
from judge.errors import InputError
from judge.judging import judge
from judge.languages.registry import LANGUAGES
from judge.parallel import in_parallel
from judge.programs import Program
from judge.results import Result
from judge.task import Task
from judge.values import plain_number
from judge.verdicts import Verdict
from problems.formats.reading import opened
from problems.judging import task_of

_CAUSES = {
    Doubt.MISNAMED: "it is misnamed; --accept-misplaced judges it as {problem}",
    Doubt.MISPLACED: "it is misplaced; --accept-misplaced judges it as {problem}",
    Doubt.SECOND: "there is another source for {problem}",
    Doubt.UNCLEAR: "its name and place do not tell which problem of this contest it is for",
    Doubt.UNUSABLE: "{cause}",
}


def grade(
    workspace: Annotated[Path, typer.Argument(metavar="WORKSPACE", help="A folder with .verdict, or a zip.")],
    contest: Annotated[str | None, typer.Option(metavar="ID", help="Needed if it has several.")] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the transcript.")] = None,
    theme: Annotated[Theme, typer.Option(help="Of the transcript.")] = Theme.IOI,
    accept_misplaced: Annotated[
        bool, typer.Option("--accept-misplaced", help="Also judge A.CPP, a.cpp.txt, src/A.cpp and the like.")
    ] = False,
    cpp: Annotated[Literal["14", "17", "20", "23"], typer.Option(help="The C++ standard.")] = "17",
    jobs: options.Jobs = None,
    time_limit: options.TimeLimit = None,
    memory_limit: options.MemoryLimit = None,
    file_io: options.FileIo = None,
    as_json: options.AsJson = False,
) -> None:
    """Judge every contestant's folder in a Verdict workspace."""
    from contests.transcript import of_results, save_transcript  # it loads Django

    config, overrides = options.load_config(), options.Overrides(time_limit, memory_limit, file_io)
    if html and html.is_dir():  # better said now than after an hour of judging
        raise InputError(f"{html}: is a folder; --html takes the name of a file")
    blobs, programs = options.scratch_blobs(config), {}
    with opened(workspace, lenient=True) as package:
        found = read_round(package, contest, blobs)
        chosen = [f for f in found.survey.finds if f.doubt is None or (accept_misplaced and f.is_suggested)]
        for find in chosen:
            language = LANGUAGES[find.language_under(f"cpp{cpp}")]
            digest = blobs.put(source_of(found.survey.package, find.path))
            programs[find] = Program.single(language.id, f"main{language.suffix}", digest)
    specs = {label: overrides.apply(spec) for label, spec in found.specs.items()}
    tasks = {label: task_of(spec) for label, spec in specs.items()}
    left_out = _report_left_out(found, programs)
    with options.open_engine(config, blobs) as engine:
        results = _judge_all(engine, tasks, programs, options.job_count(jobs))

    people = sorted(found.survey.contestants, key=lambda each: each.id)
    number = {each: index for index, each in enumerate(people)}
    transcript = of_results(
        found.contest.title,
        found.contest.id,
        [Team(number[each], each.name) for each in people],
        specs,
        {(number[find.contestant], str(find.problem)): result for find, result in results.items()},
    )
    if as_json:
        print_json({"standings": _standings(transcript.board, people), "left_out": left_out})
    else:
        _show(transcript.board)
    failed = {find: result for find, result in results.items() if result.verdict is Verdict.JE}
    for find, result in failed.items():
        complain(f"{find.path} could not be judged: {result.message}")
    if html:
        save_transcript(transcript, html, theme)
    if failed:
        raise typer.Exit(Exit.WE_FAILED)


def _report_left_out(found: Round, judged: Mapping[Find, Program]) -> list[dict[str, str]]:
    left_out = [
        {"path": find.path, "cause": _CAUSES[find.doubt].format(problem=find.problem, cause=find.cause)}
        for find in found.survey.finds
        if find.doubt and find not in judged
    ]
    for line in [*found.notes, *(f"Left out {each['path']}: {each['cause']}." for each in left_out)]:
        remark(line)
    return left_out


def _judge_all(
    engine: Engine, tasks: Mapping[str, Task], programs: Mapping[Find, Program], jobs: int
) -> dict[Find, Result]:
    with progress("Judging", len(programs)) as advance:

        def judge_one(find: Find, threads: int) -> Result:
            result = judge(engine, tasks[str(find.problem)], programs[find], threads=threads)
            advance(result)
            return result

        return dict(zip(programs, in_parallel(judge_one, list(programs), jobs), strict=True))


def _standings(board: Board, people: Sequence[Contestant]) -> list[dict[str, Any]]:
    """Ties are listed by id, as Verdict lists them. A judge error has no score."""
    return [
        {
            "rank": row.rank,
            "contestant": people[row.team].id,
            "name": row.name,
            "total": row.score,
            "scores": {
                problem.label: None if cell.pending else cell.score
                for problem, cell in zip(board.problems, row.cells, strict=True)
            },
        }
        for row in sorted(board.rows, key=lambda row: (row.rank, row.team))
    ]


def _show(board: Board) -> None:
    rows = table("Rank>", "Contestant", *(f"{safe(problem.label)}>" for problem in board.problems), "Total>")
    for row in board.rows:
        cells = [
            Text.assemble(f"{plain_number(cell.score)} ", coloured(cell.verdict))
            if cell.verdict
            else coloured("JE")
            if cell.pending
            else "–"
            for cell in row.cells
        ]
        rows.add_row(str(row.rank), safe(row.name), *cells, str(plain_number(row.score)))
    stdout.print(rows)
