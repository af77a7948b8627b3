from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from autocode_site.accounts.models import User
from contests.models.contest import Contest, Participant
from contests.models.submission import Submission
from judge.jobs.models import Job


class Grading(models.Model):
    """An uploaded zip of contestants' folders. Until it is started, the contest has nothing of it."""

    class Status(models.TextChoices):
        PREVIEW = "preview", _("Not started")
        STARTED = "started", _("Started")
        CANCELLED = "cancelled", _("Cancelled")

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="gradings")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    name = models.CharField(max_length=200)
    archive = models.CharField(max_length=64)
    plan = models.JSONField()  # a `contests.folders.plan.Plan`
    status = models.CharField(max_length=10, choices=Status, default=Status.PREVIEW)
    total = models.PositiveIntegerField(default=0)  # of the sources to judge
    folders_done = models.PositiveIntegerField(default=0)  # whose sources have become submissions
    job = models.OneToOneField(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    submissions = models.ManyToManyField(Submission, blank=True, related_name="+")
    newcomers = models.ManyToManyField(Participant, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("contests:grading", args=[self.contest.slug, self.pk])
