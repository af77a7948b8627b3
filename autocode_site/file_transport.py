"""kombu's filesystem transport, made safe against half-written messages.

The original creates a message in place and reads it without a lock, so a worker can meet an empty
file, as it also does after a full disk, and that ends the worker.
"""

import logging
import time
import uuid
from pathlib import Path
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps

logger = logging.getLogger(__name__)


class Channel(filesystem.Channel):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        Path(self.data_folder_out).mkdir(parents=True, exist_ok=True)

    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:
        draft = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4()}")
        try:
            draft.write_text(dumps(payload))
            draft.rename(draft.with_name(f"{draft.name}.{queue}.msg"))
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str) -> Any:
        while True:
            try:
                return super()._get(queue)
            except ValueError:
                logger.warning("Dropped a damaged message. The sweep will send it again.")


class Transport(filesystem.Transport):  # type: ignore[misc]
    Channel = Channel
