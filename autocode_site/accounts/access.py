"""Guards for views. A visitor is sent to sign in; a user without the role is refused."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from autocode_site.accounts.models import User


class SignedInRequest(HttpRequest):
    user: User


View = Callable[..., HttpResponseBase]


def _guard(is_allowed: Callable[[User], bool]) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            user = signed_in_user(request)
            if user is None:
                return redirect_to_login(request.get_full_path())
            if not is_allowed(user):
                raise PermissionDenied
            return view(request, *args, **kwargs)

        return guarded

    return decorate


def signed_in_user(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


signed_in = _guard(lambda user: True)
setters_only = _guard(lambda user: user.is_setter)
organisers_only = _guard(lambda user: user.is_organiser)
