from django.db import models
from django.urls import reverse
from django.utils import timezone

from autocode_site.accounts.models import User
from contests.models.contest import ContestProblem
from contests.models.submission import Submission
from judge.jobs.models import Job
from problems.models import Revision


class Trial(models.Model):
    """A run made to be looked at. It is no submission, and changes no verdict. Its job holds the result."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    problem = models.ForeignKey(ContestProblem, models.CASCADE, related_name="trials")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    submission = models.ForeignKey(Submission, models.CASCADE, null=True, blank=True, related_name="+")
    language = models.CharField(max_length=20)
    source = models.CharField(max_length=64)
    time_multiplier = models.DecimalField(max_digits=5, decimal_places=2, default=1)
    tests = models.JSONField(default=list)  # by name. With none, `input` or else the statement's samples
    input = models.CharField(max_length=64, blank=True)
    for_jury = models.BooleanField(default=False)  # it may hold hidden data
    job = models.OneToOneField(Job, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Trial {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("contests:trial", args=[self.problem.contest.slug, self.pk])
