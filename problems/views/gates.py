"""The overview: each gate with its evidence, the audit, and the buttons that move a problem on."""

from django.contrib import messages
from django.http import FileResponse, Http404, HttpResponse, JsonResponse
from django.utils.translation import gettext as _

from judge.errors import InputError
from judge.jobs.stores import TableResults, site_blobs
from problems.checks.audit import Mode, audit
from problems.checks.findings import FailingCase
from problems.editing.tests import add_tests, next_name
from problems.services import checking, revisions
from problems.services.drafts import edit
from problems.spec import ProblemSpec, TestSpec
from problems.views.files import download
from problems.views.workshop import Workshop, workshop_action, workshop_page


@workshop_page
def overview(shop: Workshop) -> HttpResponse:
    generated = checking.last_generation(shop.problem) if shop.standing.generation_due else None
    return shop.page("overview.html", fault=generated and generated.fault)


@workshop_page
def rail(shop: Workshop) -> HttpResponse:
    return shop.rail()


@workshop_page
def audit_report(shop: Workshop) -> HttpResponse:
    mode: Mode = "quick" if shop.request.GET.get("mode") == "quick" else "full"
    report = audit(shop.spec, TableResults(), site_blobs(), mode)
    if "json" in shop.request.GET:
        return JsonResponse(report, headers={"Content-Disposition": 'attachment; filename="audit.json"'})
    return shop.page("audit.html", report=report)


@workshop_action
def run(shop: Workshop) -> None:
    if "cancel" in shop.request.POST:
        checking.cancel_work(shop.problem)
    elif name := shop.request.POST.get("gate"):
        checking.rerun_gate(shop.problem, shop.spec, name)
    else:
        checking.run_what_is_due(shop.problem, shop.spec, full_audit="audit" in shop.request.POST)


@workshop_action
def publish(shop: Workshop) -> None:
    note = " ".join(shop.request.POST.get("note", "").replace("\0", "").split())[:200]
    revision = revisions.publish(shop.problem, shop.request.user, note)
    messages.success(
        shop.request, _("Revision %d is published. An organiser can put it into a contest.") % revision.number
    )


@workshop_action
def waive(shop: Workshop, name: str) -> None:
    fields = shop.request.POST
    if "withdraw" in fields:
        checking.withdraw_waiver(shop.problem, name)
    else:
        checking.waive(shop.problem, name, fields.get("key", ""), fields.get("reason", "").replace("\0", ""))


@workshop_page
def evidence_input(shop: Workshop, digest: str) -> FileResponse:
    return download(_case_with(shop, digest).input_digest or "", "input.txt")


@workshop_action
def add_evidence(shop: Workshop, digest: str) -> str:
    case = _case_with(shop, digest)
    if shop.spec.solution("main") is None:
        raise InputError(_("Add a main solution first: it gives the test's answer."))
    notes: list[str] = []

    def change(spec: ProblemSpec) -> ProblemSpec:
        name = next_name(test.name for test in spec.tests)
        test = TestSpec(name=name, input=digest, answer_from_main=True, description=case.title)
        changed, notes[:] = add_tests(spec, [test])
        return changed

    edit(shop.problem, change)
    messages.success(
        shop.request,
        "\n".join(notes) or _("The input is a test now. The main solution will give its answer."),
    )
    return shop.url("tests")


def _case_with(shop: Workshop, digest: str) -> FailingCase:
    """Only from this problem's own findings: a digest alone must not open another problem's file."""
    evidence = [each for gate in shop.standing.gates if gate.finding for each in gate.finding.evidence]
    if (generated := checking.last_generation(shop.problem)) and generated.fault:
        evidence.append(generated.fault.evidence())
    for each in evidence:
        if isinstance(each, FailingCase) and each.input_digest == digest:
            return each
    raise Http404
