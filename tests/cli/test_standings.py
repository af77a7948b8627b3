import csv
import io
import json
import subprocess
from collections import Counter
from fractions import Fraction

import pytest
from typer.testing import CliRunner

from autocode_site.cli.main import app
from contests.rules.log import read_log
from judge.errors import InputError
from tests.served import AUTOCODE, environment

ICPC = {"style": "icpc", "duration_ms": 600_000, "freeze_duration_ms": 120_000, "problems": ["A", "B"]}
BY_SUBTASK = {**ICPC, "style": "ioi", "score_mode": "sum over subtasks of the best score on that subtask"}
HEADER = "team,problem,contest_time_ms,verdict\n"
SCORES = "team,problem,contest_time_ms,verdict,score,subtask_scores\n"
SUBMISSIONS = (
    HEADER + "Zoë,A,30000,CE\nZoë,A,119000,AC\n=1+1,A,200000,RTE\nZoë,B,179000,AC\n=1+1,A,480000,AC\n"
)
STANDINGS = "rank,team,solved,penalty\n1,Zoë,2,3\n2,'=1+1,1,28\n"


def write_log(folder, submissions=SUBMISSIONS, settings=ICPC):
    (folder / "contest.json").write_text(settings if isinstance(settings, str) else json.dumps(settings))
    (folder / "submissions.csv").write_bytes(
        submissions if isinstance(submissions, bytes) else submissions.encode()
    )
    return folder


def standings(*args):
    return CliRunner().invoke(app, ["standings", *map(str, args)], catch_exceptions=False).stdout


@pytest.mark.parametrize("name", ["icpc-wf47", "nerc-2022", "ioi-2023", "spb-regional-2022-day1"])
def test_the_official_results_of_a_real_contest(reference_data, name):
    folder = reference_data(f"standings/{name}")
    ours = {row["team"]: row for row in csv.DictReader(io.StringIO(standings(folder)))}
    official = list(csv.DictReader(io.StringIO((folder / "expected.csv").read_text())))
    # A team that sent nothing is in no log, and comes last.
    absent = [row for row in official if row["team"] not in ours]
    assert len(absent) <= 1
    assert all(not Fraction(row.get("score") or row["solved"]) for row in absent)
    assert len(ours) == len(official) - len(absent)
    sharing = Counter(row["rank"] for row in ours.values())
    for row in (row for row in official if row not in absent):
        found = ours[row["team"]]
        for column in found.keys() - {"team", "rank"}:
            assert Fraction(found[column]) == Fraction(row[column]), row
        # NERC's export numbers tied teams one after another.
        places = sharing[found["rank"]] if name == "nerc-2022" else 1
        assert int(row["rank"]) - int(found["rank"]) in range(places), row


@pytest.mark.parametrize("name", ["ioi-2023", "spb-regional-2022-day1"])
def test_the_official_score_of_each_problem(reference_data, name):
    folder = reference_data(f"standings/{name}")
    board = read_log(folder).board()
    official = {
        row["team"]: row for row in csv.DictReader(io.StringIO((folder / "expected.csv").read_text()))
    }
    for row in board.rows:
        expected = [Fraction(official[row.name][problem.label] or 0) for problem in board.problems]
        assert [cell.score for cell in row.cells] == expected, row.name


def test_the_freeze_begins_at_its_very_instant(tmp_path):
    assert standings(write_log(tmp_path)) == STANDINGS
    assert standings(tmp_path, "--frozen") == STANDINGS.replace("1,28", "0,0")


def test_a_frozen_transcript_is_written_with_no_database(tmp_path):
    home, file = tmp_path / "home", tmp_path / "out" / "t.html"
    command = [*AUTOCODE, "standings", write_log(tmp_path), "--frozen", "--html", file, "--theme", "joi"]
    done = subprocess.run(command, env=environment(home), capture_output=True, text=True)
    assert (done.returncode, done.stderr, home.exists()) == (0, "", False)
    html = file.read_text()
    assert "frozen with 2 minutes to go" in html
    assert '<html lang="en-us" data-theme="joi">' in html
    assert '"cell-1-0":[{"verdict":"RTE","time":200000},{"time":480000}]' in html


def test_a_bad_log_is_exit_2_with_one_line(tmp_path):
    command = [*AUTOCODE, "standings", write_log(tmp_path, HEADER + "x,Z,1,AC")]
    done = subprocess.run(command, env=environment(tmp_path), capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)


def test_late_and_pending_submissions_count_for_nothing(tmp_path):
    write_log(tmp_path, HEADER + "a,A,600000,AC\nb,A,5,JE\nb,A,6,AC\n")
    assert standings(tmp_path).splitlines()[1:] == ["1,b,1,0", "2,a,0,0"]


@pytest.mark.parametrize(("free", "penalty"), [([], 20), (["ce", "TLE"], 0)])
def test_the_log_says_which_verdicts_are_free(tmp_path, free, penalty):
    write_log(tmp_path, HEADER + "a,A,1,CE\na,A,2,AC\n", {**ICPC, "no_penalty_verdicts": free})
    assert read_log(tmp_path).board().rows[0].penalty == penalty


@pytest.mark.parametrize(
    "saved",
    [
        SUBMISSIONS.replace("\n", "\r\n").encode("utf-8-sig"),
        SUBMISSIONS.replace(",", "\t").encode("utf-16"),
        SUBMISSIONS.replace("ë", "e\u0308", 1),
        SUBMISSIONS.replace(",", ";").encode("cp1252"),
        "Results,,,\n\n"
        + SUBMISSIONS.replace(",", " , ").replace("contest_time_ms", "Contest time ms")
        + ",,,\n",
    ],
)
def test_a_log_that_went_through_a_spreadsheet(tmp_path, saved):
    assert standings(write_log(tmp_path, saved)) == STANDINGS


@pytest.mark.parametrize(
    ("submissions", "settings", "cause"),
    [
        ("", ICPC, "submissions.csv: its header has no column named team"),
        (HEADER, BY_SUBTASK, "no column named score, subtask_scores"),
        (HEADER + "a,C,1,AC", ICPC, "line 2: problem 'C' is not among"),
        (HEADER + "\n,A,1,AC", ICPC, "line 3: the team is missing"),
        (HEADER + "a,A,1.000,AC", ICPC, "contest_time_ms is '1.000'"),
        (HEADER + "a,A,1,OK", ICPC, "verdict 'OK' is none of"),
        (HEADER + "a,A,1", ICPC, "verdict '' is none of"),
        (HEADER + "a,A,1,AC,more", ICPC, "more fields than"),
        (HEADER + '"a,A,1,AC\n', ICPC, "unexpected end of data"),
        (SCORES + "a,A,1,SCORED,nan,0", BY_SUBTASK, "score: 'nan' is not a number"),
        (SCORES + "a,A,1,SCORED,150,150", BY_SUBTASK, "set max_score"),
        (SCORES + "a,A,1,SCORED,50,10;20", BY_SUBTASK, "add up to 30"),
        (SCORES + "a,A,1,SCORED,5,5;0\nb,A,1,SCORED,5,5", BY_SUBTASK, "line 3: it has 1 subtask scores"),
        (HEADER, "{", "contest.json: it is not valid JSON"),
        (HEADER, [], "one JSON object"),
        (HEADER, {**ICPC, "style": "acm"}, "style"),
        (HEADER, {**ICPC, "problems": ["A", "A"]}, "2 problems are named 'A'"),
        (HEADER, {**BY_SUBTASK, "score_mode": "mean"}, "score_mode must be one of"),
        (HEADER, {**ICPC, "freeze_duration_ms": 600_001}, "longer than duration_ms"),
    ],
)
def test_a_bad_log_is_refused_with_its_cause(tmp_path, submissions, settings, cause):
    with pytest.raises(InputError, match=cause):
        read_log(write_log(tmp_path, submissions, settings))
