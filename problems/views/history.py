from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from judge.jobs.stores import site_blobs
from problems.revision_diff import differences
from problems.services import revisions
from problems.spec import ProblemSpec
from problems.views.workshop import Workshop, workshop_action, workshop_page


@workshop_page
def history(shop: Workshop, number: int | None = None) -> HttpResponse:
    """A revision against the one before it; without a number, the draft against the latest."""
    every = shop.problem.revisions.select_related("author")
    chosen = None if number is None else get_object_or_404(every, number=number)
    before = shop.latest if chosen is None else every.filter(number__lt=chosen.number).first()
    after = chosen.spec if chosen else shop.spec
    found = differences(before.spec if before else ProblemSpec(title=after.title), after, site_blobs())
    return shop.page("history.html", revisions=every, chosen=chosen, before=before, differences=found)


@workshop_action
def restore(shop: Workshop, number: int) -> str:
    revisions.restore(get_object_or_404(shop.problem.revisions, number=number))
    messages.success(
        shop.request,
        _("The draft is as revision %d was. Contests keep the revisions that they have.") % number,
    )
    return shop.url("history")
