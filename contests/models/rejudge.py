from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from autocode_site.accounts.models import User
from contests.models.contest import Contest, ContestProblem
from judge.jobs.models import Job
from problems.models import Revision


class Rejudge(models.Model):
    """New judgings of some submissions. They count for nothing until it is applied."""

    class Status(models.TextChoices):
        OPEN = "open", _("Open")
        APPLIED = "applied", _("Applied")
        CANCELLED = "cancelled", _("Cancelled")

    class Scope(models.TextChoices):
        SINGLE = "single"  # counts towards the contest's cap
        SOME = "some"
        CONTEST = "contest"  # sets the counts back to 0

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="rejudges")
    title = models.CharField(max_length=500)  # what was chosen
    scope = models.CharField(max_length=10, choices=Scope, default=Scope.SOME)
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    # If these are set, applying it also moves that problem to that revision.
    problem = models.ForeignKey(ContestProblem, models.CASCADE, null=True, blank=True, related_name="moves")
    from_revision = models.ForeignKey(Revision, models.PROTECT, null=True, blank=True, related_name="+")
    to_revision = models.ForeignKey(Revision, models.PROTECT, null=True, blank=True, related_name="+")
    # While it is set, this job is still queueing the submissions of a large rejudge.
    job = models.OneToOneField(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("contests:rejudge", args=[self.contest.slug, self.pk])

    @property
    def is_open(self) -> bool:
        return self.status == Rejudge.Status.OPEN
