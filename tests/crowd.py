"""Contests whose judgings are written straight into the database, for what does not depend on judging."""

import random
from datetime import timedelta

from django.db.models import OuterRef, Subquery
from django.utils import timezone

from contests.models import Contest, Judging, Participant, Submission
from contests.services.board import touch_board
from contests.services.organising import add_problem
from judge.jobs.stores import site_blobs
from tests.site_fixtures import doubling_spec, published

SUBTASK_POINTS = (3, 7, 12, 18, 25, 35)


def subtasks_spec():
    plain = doubling_spec()
    tests = [plain.tests[1].replace(name=f"t{n}", points=None) for n in range(len(SUBTASK_POINTS))]
    groups = [
        {"name": f"s{n}", "tests": [f"t{n}"], "rule": {"fold": "min", "points": points}}
        for n, points in enumerate(SUBTASK_POINTS)
    ]
    return plain.replace(tests=tests, scoring={"groups": groups})


def five_hour_contest(slug, rules, problems=2, minutes_ago=290, **settings):
    start = timezone.now() - timedelta(minutes=minutes_ago)
    contest = Contest.objects.create(
        slug=slug, title=slug, rules=rules, starts_at=start, ends_at=start + timedelta(hours=5), **settings
    )
    for _ in range(problems):
        add_problem(contest, published(subtasks_spec()))
    return contest


def outcome(verdict, passed=()):
    """The fields of a judging on `subtasks_spec`, in which these subtasks passed."""
    if verdict in ("", "CE", "JE"):
        return {"verdict": verdict, "score": 0, "max_score": 100, "groups": [], "tests": []}
    parts = [
        (n, most, "AC" if verdict == "AC" or n in passed else verdict)
        for n, most in enumerate(SUBTASK_POINTS)
    ]
    return {
        "verdict": verdict,
        "score": sum(most for _, most, own in parts if own == "AC"),
        "max_score": 100,
        "groups": [
            {"name": f"s{n}", "verdict": own, "score": str(most * (own == "AC")), "max_score": str(most)}
            for n, most, own in parts
        ],
        "tests": [{"name": f"t{n}", "verdict": own, "share": str(int(own == "AC"))} for n, _, own in parts],
    }


def random_outcome(rng):
    verdict = rng.choices(["AC", "WA", "TLE", "CE"], [5, 9, 4, 1])[0]
    return outcome(verdict, [n for n in range(len(SUBTASK_POINTS) - 1) if rng.random() < 0.5])


def enter(contest, tries):
    """Each try is a team's name, a problem's label, seconds since the start, and an `outcome`."""
    teams = {team.name: team for team in contest.participants.all()}
    names = dict.fromkeys(name for name, *_ in tries if name not in teams)
    made = Participant.objects.bulk_create(Participant(contest=contest, name=name) for name in names)
    teams |= {team.name: team for team in made}
    problems, source = {each.label: each for each in contest.problems.all()}, site_blobs().put(b"pass\n")
    submissions = Submission.objects.bulk_create(
        Submission(
            participant=teams[name],
            problem=problems[label],
            language="python3",
            source=source,
            size=5,
            received_at=contest.starts_at + timedelta(seconds=seconds),
        )
        for name, label, seconds, _ in tries
    )
    judgings = Judging.objects.bulk_create(
        Judging(submission=submission, revision_id=submission.problem.revision_id, **each[3])
        for submission, each in zip(submissions, tries, strict=True)
    )
    own = Judging.objects.filter(submission=OuterRef("pk")).values("pk")
    Submission.objects.filter(problem__contest=contest, judging=None).update(judging=Subquery(own))
    touch_board(contest.pk)
    return judgings


def finish(judging, result):
    Judging.objects.filter(pk=judging.pk).update(**result)
    touch_board(judging.submission.problem.contest_id)


def fill(contest, teams, submissions, seed=1):
    rng, labels = random.Random(seed), [each.label for each in contest.problems.all()]
    times = sorted(rng.uniform(0, 280 * 60) for _ in range(submissions))
    return enter(
        contest,
        [(f"Team {rng.randrange(teams)}", rng.choice(labels), time, random_outcome(rng)) for time in times],
    )
