from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from autocode_site.accounts.models import User
from contests.models.contest import Contest, ContestProblem, Participant


class Clarification(models.Model):
    """A team's question and the jury's answer. An announcement is a public answer to no question."""

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="clarifications")
    problem = models.ForeignKey(ContestProblem, models.CASCADE, null=True, blank=True, related_name="+")
    asker = models.ForeignKey(Participant, models.CASCADE, null=True, blank=True, related_name="+")
    question = models.TextField(_("question"), blank=True)
    asked_at = models.DateTimeField(default=timezone.now)
    answer = models.TextField(_("answer"), blank=True)
    answered_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    answered_at = models.DateTimeField(null=True, blank=True)
    is_public = models.BooleanField(default=False)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Clarification {self.pk}"
