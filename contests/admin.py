from django.contrib import admin

from autocode_site.accounts.admin import ReadOnlyAdmin
from contests.models import (
    Clarification,
    Contest,
    ContestProblem,
    Grading,
    Judging,
    Participant,
    Rejudge,
    Submission,
    Trial,
)


@admin.register(Contest)
class ContestAdmin(ReadOnlyAdmin):
    list_display = ["slug", "title", "rules", "starts_at", "ends_at"]
    list_filter = ["rules", "starts_at"]
    search_fields = ["slug", "title"]


@admin.register(ContestProblem)
class ContestProblemAdmin(ReadOnlyAdmin):
    list_display = ["label", "contest", "revision"]
    list_filter = ["contest"]
    search_fields = ["label", "problem__slug", "revision__title"]


@admin.register(Participant)
class ParticipantAdmin(ReadOnlyAdmin):
    list_display = ["name", "contest", "user", "is_jury"]
    list_filter = ["contest", "is_jury"]
    list_select_related = ["contest", "user"]
    search_fields = ["name", "user__username"]


@admin.register(Submission)
class SubmissionAdmin(ReadOnlyAdmin):
    list_display = ["id", "participant", "problem__label", "language", "judging__verdict", "received_at"]
    list_filter = ["problem__contest", "language", "judging__verdict"]
    list_select_related = ["participant", "problem", "judging"]
    search_fields = ["=id", "participant__name"]


@admin.register(Judging)
class JudgingAdmin(ReadOnlyAdmin):
    list_display = ["id", "submission", "verdict", "score", "time_ms", "memory_kb", "worker", "finished_at"]
    list_filter = ["verdict", "submission__problem__contest"]
    search_fields = ["=submission__id", "submission__participant__name", "message"]


@admin.register(Rejudge)
class RejudgeAdmin(ReadOnlyAdmin):
    list_display = ["id", "title", "contest", "status", "created_at"]
    list_filter = ["contest", "status"]
    search_fields = ["title"]


@admin.register(Clarification)
class ClarificationAdmin(ReadOnlyAdmin):
    list_display = ["id", "contest", "is_public", "asked_at", "answered_at"]
    list_filter = ["contest", "is_public"]
    search_fields = ["question", "answer"]


@admin.register(Grading)
class GradingAdmin(ReadOnlyAdmin):
    list_display = ["name", "contest", "status", "total", "author", "created_at"]
    list_filter = ["status", "contest"]
    search_fields = ["name"]


@admin.register(Trial)
class TrialAdmin(ReadOnlyAdmin):
    list_display = ["id", "user", "problem__label", "language", "for_jury", "created_at"]
    list_filter = ["problem__contest", "language"]
    search_fields = ["=id", "user__username"]
