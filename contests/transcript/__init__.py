"""A contest as one HTML file that needs nothing else. It holds no source and no test file.

It is written from plain values, with no database and no `django.setup()`. After grading folders:

    teams = [Team(0, "Ann"), Team(1, "Bob")]                    # contests.rules.standings
    specs = {"A": spec_a, "B": spec_b}                          # label: ProblemSpec, in order
    results = {(0, "A"): result, (1, "B"): other}               # (team's id, label): judge.results.Result
    transcript = of_results("Spring Round", "spring", teams, specs, results)
    transcript.board.rows                                       # the standings: rank, name, score, cells
    save_transcript(transcript, path, theme="joi")

A contest with times and several tries fills a `Transcript` itself: see `values.py`.
"""

from contests.transcript.recorded import of_log
from contests.transcript.results import of_results
from contests.transcript.values import Entry, SubtaskLine, TestLine, Transcript
from contests.transcript.writing import save_transcript, transcript_html

__all__ = [
    "Entry",
    "SubtaskLine",
    "TestLine",
    "Transcript",
    "of_log",
    "of_results",
    "save_transcript",
    "transcript_html",
]
