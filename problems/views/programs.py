from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, render

from judge.jobs.models import Job
from problems.editing.programs import find_program, remove_program
from problems.forms.editors import Editor
from problems.forms.programs import ROLES, TOOLS, NewProgramEditor, ProgramEditor, ProgramFilesEditor
from problems.forms.scenarios import SCENARIO_EDITORS
from problems.forms.trying import TryForm
from problems.services.drafts import edit
from problems.spec import JuryProgram
from problems.tasks import TRY, enqueue, owner_of
from problems.trying import Tried
from problems.views.files import download, download_among
from problems.views.workshop import Workshop, workshop_action, workshop_page


@workshop_page
def programs(shop: Workshop) -> HttpResponse:
    titles = dict([*ROLES, *TOOLS])
    order = [*titles, "solution"]
    in_order = sorted(shop.spec.programs, key=lambda each: order.index(each.role or each.kind))
    listed = [(each, titles.get(each.role or each.kind, "")) for each in in_order]
    return shop.page(
        "programs.html", NewProgramEditor(shop.request, shop.spec, shop.problem.slug), programs=listed
    )


@workshop_page
def program(shop: Workshop, kind: str, name: str) -> HttpResponse | FileResponse:
    request, spec, found = shop.request, shop.spec, _named(shop, kind, name)
    if path := request.GET.get("file"):
        return download_among(list(found.program.files), path)
    editors: list[Editor] = [ProgramEditor(request, spec, found), ProgramFilesEditor(request, spec, found)]
    if kind in SCENARIO_EDITORS:
        editors.append(SCENARIO_EDITORS[kind](request, spec))
    return shop.page("program.html", *editors, program=found)


@workshop_action
def remove(shop: Workshop, kind: str, name: str) -> str:
    edit(shop.problem, lambda spec: remove_program(spec, kind, name))
    return shop.url("programs")


@workshop_page
def try_program(shop: Workshop) -> HttpResponse:
    request = shop.request
    form, job = (
        TryForm(shop.spec, request.POST or None, initial={"program": request.GET.get("program")}),
        None,
    )
    if form.is_valid():
        job = enqueue(TRY, shop.problem, shop.spec, attempt=form.attempt().model_dump(mode="json"))
    return shop.page("try.html", form=form, job=job)


@workshop_page
def tried(shop: Workshop, pk: int) -> HttpResponse:
    job = _trial(shop, pk)
    context = {"problem": shop.problem, "job": job, "tried": job.result and Tried.model_validate(job.result)}
    return render(shop.request, "problems/try.html#result", context)


@workshop_page
def tried_output(shop: Workshop, pk: int) -> FileResponse:
    run = Tried.model_validate(_trial(shop, pk).result or {}).run
    if run is None or run.output is None:
        raise Http404
    return download(run.output, "output.txt")


def _trial(shop: Workshop, pk: int) -> Job:
    return get_object_or_404(Job, pk=pk, kind=TRY.name, owner=owner_of(shop.problem))


def _named(shop: Workshop, kind: str, name: str) -> JuryProgram:
    if found := find_program(shop.spec, kind, name):
        return found
    raise Http404
