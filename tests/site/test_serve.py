"""The real command, with real workers."""

import http.client
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import urllib.parse
import urllib.request
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.served import AUTOCODE, environment, eventually

CHECKOUT = Path(__file__).parents[2]
DEMO_STANDINGS = """rank,team,score,A,B,C
1,Off-by-One Otters,300,100,100,100
2,Greedy Geese,280,80,100,100
3,Modulo Moles,130,100,30,
3,Null Pointer Newts,130,,100,30
5,Segfault Sailors,100,,0,100
6,Recursive Raccoons,20,20,,
"""


def standings(site):
    site.wait_until_idle()
    return site.get("/contests/demo/scoreboard.csv").replace("\r\n", "\n")


def child(site, word):
    for each in psutil.Process(site.process.pid).children():
        with suppress(psutil.NoSuchProcess):  # one that was killed, and is not replaced yet
            if word in " ".join(each.cmdline()):
                return each
    return None


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_the_demo_is_really_judged_survives_dead_parts_and_stops_with_ctrl_c(serve, need_program):
    need_program("redis-server", "redis-server")
    site = serve("--demo", "--workers", "0")
    assert json.loads(site.get("/healthz"))["pending_jobs"] == 16
    assert "1,Greedy Geese,0" in site.get("/contests/demo/scoreboard.csv")
    assert site.printed(r"organiser +(\S+)") != site.printed(r"contestant +(\S+)")
    site.process.send_signal(signal.SIGINT)
    assert site.process.wait(60) == 0

    # Redis kept nothing, so only the sweep can start this work.
    site = serve("--demo", home=site.home)
    for part in ("redis-server", "gunicorn"):
        victim = child(site, part)
        victim.kill()
        eventually(lambda: (other := child(site, part)) and other.pid != victim.pid)  # noqa: B023
    assert standings(site) == DEMO_STANDINGS
    assert "shown at its first start" in site.output
    assert "is being served already" in site.command("serve", "--port", "0").stderr

    family = psutil.Process(site.process.pid).children(recursive=True)
    site.process.send_signal(signal.SIGINT)
    assert site.process.wait(60) == 0
    eventually(lambda: all(map(is_gone, family)), 20)


def test_a_worker_of_its_own_and_a_damaged_message_on_the_filesystem_broker(serve):
    site = serve("--demo", "--workers", "0", AUTOCODE_BROKER="filesystem")
    for message in (site.home / "queue" / "messages").iterdir():
        message.write_text("")
    worker = subprocess.Popen(
        [*AUTOCODE, "worker"], env=site.env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    try:
        assert standings(site) == DEMO_STANDINGS
    finally:
        worker.terminate()
        output, _ = worker.communicate(timeout=60)
    assert "Dropped a damaged message" in output
    assert "has ended" not in output


def test_a_classroom_signs_in_over_plain_http_by_any_name(serve):
    site = serve("--demo", "--workers", "0", "--host", "0.0.0.0")
    assert "plain HTTP" in site.output
    assert [(site.home / name).stat().st_mode & 0o77 for name in ("site.sqlite3", "secret-key", "files")] == [
        0
    ] * 3
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    headers = {"Host": "teacher-pc:8000", "Origin": "http://teacher-pc:8000"}
    form = opener.open(urllib.request.Request(f"{site.url}/accounts/sign-in/", headers=headers))
    assert "secure" not in form.headers["Set-Cookie"].lower()
    fields = {"username": "contestant", "password": site.printed(r"contestant +(\S+)")}
    fields["csrfmiddlewaretoken"] = re.search(r'csrfmiddlewaretoken" value="(\w+)', form.read().decode())[1]
    connection = http.client.HTTPConnection(site.url.removeprefix("http://"))
    headers |= {
        "Cookie": form.headers["Set-Cookie"].split(";")[0],
        "Content-Type": "application/x-www-form-urlencoded",
    }
    connection.request("POST", "/accounts/sign-in/", urllib.parse.urlencode(fields), headers)
    response = connection.getresponse()
    assert response.status == 302
    assert "autocode_session" in response.getheader("Set-Cookie")
    assert "secure" not in response.getheader("Set-Cookie").lower()


def test_a_busy_port_is_one_clear_error(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        argv = [*AUTOCODE, "serve", "--port", str(taken.getsockname()[1])]
        result = subprocess.run(argv, env=environment(tmp_path), capture_output=True, text=True, timeout=120)
    assert (result.returncode, "Address already in use" in result.stderr) == (2, True)
    assert "Traceback" not in result.stderr


def test_a_built_wheel_serves_the_demo_outside_the_checkout(serve, tmp_path):
    uv = shutil.which("uv", path=f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    if uv is None:
        pytest.skip("uv is not installed: make install")
    python = tmp_path / "venv" / "bin" / "python"
    for argv in (
        ["build", "--wheel", "--out-dir", tmp_path, CHECKOUT],
        [
            "export",
            "--project",
            CHECKOUT,
            "--frozen",
            "--no-dev",
            "--no-emit-project",
            "-o",
            tmp_path / "locked.txt",
        ],
        ["venv", "--python", sys.executable, tmp_path / "venv"],
    ):
        subprocess.run([uv, "--quiet", *argv], check=True, cwd=tmp_path)
    for wanted in (["-r", "locked.txt"], tmp_path.glob("*.whl")):
        subprocess.run(
            [uv, "--quiet", "pip", "install", "--python", python, *wanted], check=True, cwd=tmp_path
        )

    site = serve("--demo", command=[python.with_name("autocode")])
    assert standings(site) == DEMO_STANDINGS
    assert "<math" in site.get("/contests/demo/problems/A/")
    assert ".board" in site.get("/static/site/site.css")
