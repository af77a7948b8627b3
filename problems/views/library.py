from django.core.paginator import Paginator
from django.db.models import Max, Q
from django.http import HttpResponse
from django.shortcuts import redirect, render

from autocode_site.accounts.access import SignedInRequest, setters_only
from judge.jobs.stores import site_blobs
from problems.forms.settings import NewProblemForm
from problems.models import Problem
from problems.services.drafts import create_problem
from problems.starters import blank, starter


@setters_only
def problem_list(request: SignedInRequest) -> HttpResponse:
    query = request.GET.get("q", "").replace("\0", "").strip()
    problems = Problem.objects.readable_by(request.user).filter(
        Q(title__icontains=query) | Q(slug__icontains=query)
    )
    problems = problems.select_related("owner").defer("settings").annotate(revision=Max("revisions__number"))
    page = Paginator(problems.order_by("-updated_at"), 50).get_page(request.GET.get("page"))
    return render(request, "problems/list.html", {"page": page, "query": query})


@setters_only
def new_problem(request: SignedInRequest) -> HttpResponse:
    form = NewProblemForm(request.POST or None)
    if not form.is_valid():
        return render(request, "problems/new.html", {"form": form})
    title, kind = form.cleaned_data["title"], form.cleaned_data["kind"]
    spec = blank(title) if kind == "tests_only" else starter(kind, title, site_blobs())
    return redirect("problems:statement", create_problem(spec, request.user).slug)
