"""Views fetch what is protected only through these, which hold the rules of who may see what."""

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from autocode_site.accounts.access import signed_in_user
from contests.models import Contest, ContestProblem, Submission
from contests.services.board import problems_of


def is_jury(request: HttpRequest) -> bool:
    user = signed_in_user(request)
    return user is not None and user.is_organiser


def get_contest(slug: str) -> Contest:
    return get_object_or_404(Contest, slug=slug)


def visible_problems(request: HttpRequest, contest: Contest) -> list[ContestProblem]:
    return problems_of(contest) if contest.phase != "upcoming" or is_jury(request) else []


def get_problem(request: HttpRequest, contest: Contest, label: str) -> ContestProblem:
    for problem in visible_problems(request, contest):
        if problem.label == label:
            return problem
    raise Http404


def own_submissions(request: HttpRequest, contest: Contest) -> QuerySet[Submission]:
    user = signed_in_user(request)
    return _submissions(contest).filter(participant__user=user) if user else Submission.objects.none()


def visible_submissions(request: HttpRequest, contest: Contest) -> QuerySet[Submission]:
    if is_jury(request):
        return _submissions(contest)
    # If the start is put off after somebody has submitted, the problems are secret again.
    return Submission.objects.none() if contest.phase == "upcoming" else own_submissions(request, contest)


def _submissions(contest: Contest) -> QuerySet[Submission]:
    related = Submission.objects.select_related(
        "participant", "problem__contest", "problem__revision", "judging"
    )
    return related.filter(problem__contest=contest).defer("problem__revision__content", "judging__tests")
