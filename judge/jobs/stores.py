from collections.abc import Iterable
from functools import cache
from typing import Any

from django.conf import settings
from django.utils import timezone

from judge.engine import Engine
from judge.jobs.models import StoredResult
from judge.store import BlobStore, FolderBlobs


@cache
def site_blobs() -> BlobStore:
    return FolderBlobs(settings.AUTOCODE.home / "files", durable=True)


def site_engine() -> Engine:
    """For workers and commands. The web process never runs a program."""
    config = settings.AUTOCODE
    return Engine(site_blobs(), config.cache, config.aids, config.sandbox)


class TableResults:
    def get(self, key: str) -> Any | None:
        return self.get_many([key]).get(key)

    def get_many(self, keys: Iterable[str]) -> dict[str, Any]:
        return {key: row.value for key, row in StoredResult.objects.in_bulk(list(keys)).items()}

    def put(self, key: str, result: Any) -> None:
        row = StoredResult(key=key, value=result, stored_at=timezone.now())
        StoredResult.objects.bulk_create(
            [row], update_conflicts=True, unique_fields=["key"], update_fields=["value", "stored_at"]
        )
