from django.contrib import admin

from autocode_site.accounts.admin import ReadOnlyAdmin
from judge.jobs.models import Job, StoredResult, Worker


@admin.register(Job)
class JobAdmin(ReadOnlyAdmin):
    list_display = [
        "id",
        "kind",
        "status",
        "owner",
        "priority",
        "failures",
        "worker",
        "created_at",
        "finished_at",
    ]
    list_filter = ["status", "kind", "priority"]
    search_fields = ["=id", "owner", "worker", "error"]


@admin.register(Worker)
class WorkerAdmin(ReadOnlyAdmin):
    list_display = ["name", "sandbox", "cpu_percent", "memory_percent", "started_at", "seen_at"]
    list_filter = ["host", "sandbox"]
    search_fields = ["name"]


@admin.register(StoredResult)
class StoredResultAdmin(ReadOnlyAdmin):
    list_display = ["key", "stored_at"]
    list_filter = ["stored_at"]
    search_fields = ["^key"]
