from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from judge.jobs.models import Job, Worker


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    return JsonResponse(
        {
            "pending_jobs": Job.objects.unfinished().count(),
            "failed_jobs": Job.objects.filter(status=Job.Status.FAILED).count(),
            "workers": Worker.objects.alive().count(),
        }
    )
