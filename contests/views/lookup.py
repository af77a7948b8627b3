"""Views fetch what is protected only through these, which hold the rules of who may see what."""

from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404

from autocode_site.accounts.access import View, signed_in, signed_in_user
from contests.models import Clarification, Contest, ContestProblem, Participant, Submission
from contests.services.board import problems_of


def visible_contests(request: HttpRequest) -> QuerySet[Contest]:
    user = signed_in_user(request)
    if user is not None and user.is_organiser:
        return Contest.objects.all()
    visible = ~Q(access=Contest.Access.INVITED)
    if user is not None:
        visible |= Q(pk__in=Participant.objects.filter(user=user).values("contest"))
        visible |= Q(pk__in=Contest.objects.filter(jury=user).values("pk"))
    return Contest.objects.filter(visible)


def get_contest(request: HttpRequest, slug: str) -> Contest:
    return get_object_or_404(visible_contests(request), slug=slug)


def is_jury(request: HttpRequest, contest: Contest) -> bool:
    user = signed_in_user(request)
    if user is None or user.is_organiser:
        return user is not None
    known: dict[int, bool] = vars(request).setdefault("_is_jury_of", {})  # one page asks many times
    if contest.pk not in known:
        known[contest.pk] = contest.jury.filter(pk=user.pk).exists()
    return known[contest.pk]


def jury_only(view: View) -> View:
    """Guards a page of the contest's jury. The view is given the contest in place of its slug."""

    @signed_in
    @wraps(view)
    def guarded(request: HttpRequest, slug: str, **kwargs: Any) -> HttpResponseBase:
        contest = get_contest(request, slug)
        if not is_jury(request, contest):
            raise PermissionDenied
        return view(request, contest, **kwargs)

    return guarded


def own_participant(request: HttpRequest, contest: Contest) -> Participant | None:
    user = signed_in_user(request)
    return contest.participants.filter(user=user).first() if user else None


def must_register(request: HttpRequest, contest: Contest) -> bool:
    if contest.access != Contest.Access.REGISTERED or contest.is_revealed or is_jury(request, contest):
        return False
    team = own_participant(request, contest)
    return team is None or team.is_practice_only


def may_read_problems(request: HttpRequest, contest: Contest) -> bool:
    return is_jury(request, contest) or (contest.phase != "upcoming" and not must_register(request, contest))


def visible_problems(request: HttpRequest, contest: Contest) -> list[ContestProblem]:
    return problems_of(contest) if may_read_problems(request, contest) else []


def get_problem(request: HttpRequest, contest: Contest, label: str) -> ContestProblem:
    for problem in visible_problems(request, contest):
        if problem.label == label:
            return problem
    raise Http404


def may_read_tutorial(request: HttpRequest, problem: ContestProblem) -> bool:
    contest = problem.contest
    if not any(statement.tutorial for statement in problem.revision.spec.statements):
        return False
    return is_jury(request, contest) or (
        contest.shows_tutorials and contest.is_revealed and not problem.running_elsewhere().exists()
    )


def visible_clarifications(request: HttpRequest, contest: Contest) -> QuerySet[Clarification]:
    found = contest.clarifications.select_related("asker", "problem__revision")
    found, user = found.defer("problem__revision__content"), signed_in_user(request)
    if is_jury(request, contest):
        return found
    found = found.filter(Q(is_public=True) | Q(asker__user=user) if user else Q(is_public=True))
    return found if may_read_problems(request, contest) else found.filter(problem=None)


def own_submissions(request: HttpRequest, contest: Contest) -> QuerySet[Submission]:
    user = signed_in_user(request)
    return _submissions(contest).filter(participant__user=user) if user else Submission.objects.none()


def visible_submissions(request: HttpRequest, contest: Contest) -> QuerySet[Submission]:
    if is_jury(request, contest):
        return _submissions(contest)
    # If the start is put off after somebody has submitted, the problems are secret again.
    return Submission.objects.none() if contest.phase == "upcoming" else own_submissions(request, contest)


def _submissions(contest: Contest) -> QuerySet[Submission]:
    related = Submission.objects.select_related(
        "participant", "problem__contest", "problem__revision", "judging"
    )
    return related.filter(problem__contest=contest).defer("problem__revision__content", "judging__tests")
