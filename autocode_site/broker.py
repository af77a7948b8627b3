"""Which broker carries Celery's messages. Every process of one site must come to the same choice."""

import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autocode_site.config import Config

_MAX_SOCKET_PATH_BYTES = 107  # sun_path
_FILE_TRANSPORT = "autocode_site.file_transport:Transport"
_GIVE_UP_QUICKLY = {"socket_connect_timeout": 2, "max_retries": 0}  # the sweep sends again


@dataclass(frozen=True)
class Broker:
    description: str
    url: str
    options: dict[str, Any] = field(default_factory=dict)
    server: list[str] | None = None  # the command that `serve` runs to provide it
    socket: Path | None = None
    transport: str | None = None


def choose_broker(config: Config) -> Broker:
    if config.redis_url:
        return Broker("Redis, at REDIS_URL", config.redis_url, _GIVE_UP_QUICKLY)
    program = shutil.which("redis-server") or shutil.which("valkey-server")
    socket = config.home / "redis.sock"
    fits_in_url = not set(str(socket)) & set("?#%") and len(os.fsencode(socket)) <= _MAX_SOCKET_PATH_BYTES
    if program and config.broker == "auto" and fits_in_url:
        # It keeps nothing on disk: the database remembers what is to be done.
        server = [program, "--port", "0", "--unixsocket", str(socket), "--unixsocketperm", "600"]
        server += ["--save", "", "--loglevel", "warning", "--dir", str(config.home)]
        server += ["--logfile", "redis.log"]
        description = f"{Path(program).name}, on a private socket"
        return Broker(description, f"redis+socket://{socket}", _GIVE_UP_QUICKLY, server, socket)
    folder = config.home / "queue"
    options = {
        "data_folder_in": str(folder / "messages"),
        "data_folder_out": str(folder / "messages"),
        "control_folder": str(folder / "control"),
        "polling_interval": 0.05,
    }
    advice = "" if program else "; Redis starts jobs sooner: apt-get install redis-server"
    return Broker(f"files in {folder}{advice}", "filesystem://localhost", options, transport=_FILE_TRANSPORT)
