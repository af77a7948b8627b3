from collections.abc import Callable
from urllib.parse import unquote, urlencode, urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django_htmx.http import HttpResponseClientRedirect

Handler = Callable[[HttpRequest], HttpResponse]


def reader_time_zone(handle: Handler) -> Handler:
    """Times are shown and typed in the zone that the page's script has put into a cookie."""

    def middleware(request: HttpRequest) -> HttpResponse:
        try:
            zone = ZoneInfo(unquote(request.COOKIES.get("autocode_zone", "UTC")))
        except (ZoneInfoNotFoundError, ValueError, OSError):
            zone = ZoneInfo("UTC")
        with timezone.override(zone):
            return handle(request)

    return middleware


def whole_page_sign_in(handle: Handler) -> Handler:
    """When a session ends under a polling page, the sign-in form must not be swapped into a part of it."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = handle(request)
        if "HX-Request" in request.headers and response.get("Location", "").startswith(
            reverse(settings.LOGIN_URL)
        ):
            query = urlencode({"next": urlsplit(request.headers.get("HX-Current-URL", "/")).path})
            return HttpResponseClientRedirect(f"{reverse(settings.LOGIN_URL)}?{query}")
        return response

    return middleware
