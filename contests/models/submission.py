from datetime import timedelta

from django.db import models
from django.urls import reverse

from contests.models.contest import ContestProblem, Participant
from judge.jobs.models import Job
from judge.languages.registry import LANGUAGES
from judge.programs import Program
from judge.verdicts import Verdict
from problems.models import Revision


class Submission(models.Model):
    """It never changes, but for which of its judgings is the current one."""

    participant = models.ForeignKey(Participant, models.PROTECT, related_name="submissions")
    problem = models.ForeignKey(ContestProblem, models.PROTECT, related_name="submissions")
    language = models.CharField(max_length=20)
    source = models.CharField(max_length=64)  # the digest of the bytes as they were sent
    size = models.PositiveIntegerField()
    received_at = models.DateTimeField()
    is_practice = models.BooleanField(default=False)  # sent after the end: it is on no scoreboard
    is_collected = models.BooleanField(default=False)  # from a folder; its time is kept within the contest
    rejudge_count = models.PositiveSmallIntegerField(default=0)  # of those on its own, which have a cap
    judging = models.OneToOneField("Judging", models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["-received_at", "-pk"]

    def __str__(self) -> str:
        return f"Submission {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("contests:submission", args=[self.problem.contest.slug, self.pk])

    @property
    def file_name(self) -> str:
        return f"main{LANGUAGES[self.language].suffix}"

    @property
    def program(self) -> Program:
        return Program.single(self.language, self.file_name, self.source)

    @property
    def contest_time(self) -> timedelta:
        return self.received_at - self.problem.contest.starts_at


class Judging(models.Model):
    """One run of a submission on one revision. Until it has a verdict it is pending, as it is after JE.

    Only `submission.judging` counts. Another is a preview while its rejudge is open, and else history.
    """

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="judgings")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    time_multiplier = models.DecimalField(max_digits=5, decimal_places=2, default=1)  # of the time limit
    rejudge = models.ForeignKey("Rejudge", models.SET_NULL, null=True, blank=True, related_name="judgings")
    replaced = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    verdict = models.CharField(
        max_length=10, blank=True, choices=[(code.value, code.value) for code in Verdict]
    )
    score = models.DecimalField(max_digits=20, decimal_places=6, default=0)
    max_score = models.DecimalField(max_digits=20, decimal_places=6, default=0)
    time_ms = models.PositiveIntegerField(default=0)
    memory_kb = models.PositiveIntegerField(default=0)
    message = models.TextField(blank=True)  # for the jury, unless it is the compiler's
    groups = models.JSONField(default=list)  # `GroupResult`s
    tests = models.JSONField(default=list)  # `TestResult`s
    worker = models.CharField(max_length=300, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"Judging {self.pk}"

    @property
    def is_final(self) -> bool:
        return self.verdict not in ("", Verdict.JE)
