from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest

from judge.errors import InputError


@contextmanager
def telling_refusals(request: HttpRequest) -> Iterator[None]:
    """If a service refuses, the rest of the block is skipped and the next page says why."""
    try:
        yield
    except InputError as error:
        messages.error(request, str(error))
