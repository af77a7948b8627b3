import json
from datetime import timedelta
from pathlib import Path

from django.db import transaction
from django.utils import timezone

from autocode_site.accounts.models import Role, User
from autocode_site.accounts.services import new_password
from contests.models import Contest
from contests.services.organising import add_problem
from contests.services.submitting import submit
from judge.jobs.stores import site_blobs
from judge.languages.suffixes import language_of
from problems.formats import read_problem
from problems.services.drafts import create_problem
from problems.services.revisions import record_revision

SLUG = "demo"
_HERE = Path(__file__).parent


def seed_demo() -> dict[str, str]:
    """Makes the demo, unless it is there. Returns the new accounts' names and passwords."""
    if Contest.objects.filter(slug=SLUG).exists():
        return {}
    plan = json.loads((_HERE / "contest.json").read_text(encoding="utf-8"))
    readings = [read_problem(_HERE / "packages" / each["package"], site_blobs()) for each in plan["problems"]]
    # One account for each role, named after it. An account of that name that exists already is left alone.
    roles = [role for role in reversed(Role) if not User.objects.filter(username__iexact=role).exists()]
    passwords = {role.value: new_password() for role in roles}
    start = timezone.now().replace(second=0, microsecond=0) - timedelta(hours=2)
    with transaction.atomic():
        users = {role: User.objects.create_user(role.value, passwords[role], role=role) for role in roles}
        contest = Contest.objects.create(
            slug=SLUG,
            title=plan["title"],
            description=plan["description"],
            starts_at=start,
            ends_at=start + timedelta(days=365),
        )
        problems = {}
        for each, reading in zip(plan["problems"], readings, strict=True):
            problem = create_problem(reading.spec, users.get(Role.SETTER), reading.name)
            record_revision(problem, reading.spec, problem.owner, "As it ships with AutoCode")
            problems[each["label"]] = add_problem(contest, problem, each["label"])
        teams = {
            each["username"]: contest.participants.create(name=each["name"]) for each in plan["contestants"]
        }
        for each in plan["submissions"]:
            source, language = _HERE / "sources" / each["source"], language_of(each["source"]) or ""
            received_at = start + timedelta(minutes=each["minute"])
            submit(
                teams[each["contestant"]],
                problems[each["problem"]],
                language,
                source.read_bytes(),
                received_at,
            )
    return passwords
