from django.http import HttpResponse
from django.shortcuts import redirect

from problems.forms.plan import (
    ConstraintsEditor,
    GenerateForm,
    PlanEditor,
    StressComparisonEditor,
    StressProfilesEditor,
)
from problems.services.checking import last_generation, start_generation
from problems.views.workshop import Workshop, workshop_page


@workshop_page
def plan(shop: Workshop) -> HttpResponse:
    request, spec = shop.request, shop.spec
    count = spec.generation.count if spec.generation else None
    form = GenerateForm(request.POST if "generate" in request.POST else None, initial={"count": count})
    if form.is_valid():
        shop.require_write()
        start_generation(shop.problem, spec, **form.cleaned_data)
        return redirect(shop.url("plan"))
    editors = [
        editor(request, spec)
        for editor in (PlanEditor, ConstraintsEditor, StressProfilesEditor, StressComparisonEditor)
    ]
    return shop.page("plan.html", *editors, form=form, generated=last_generation(shop.problem))
