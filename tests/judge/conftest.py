import pytest

from autocode_site.config import Config
from judge.engine import Engine
from judge.errors import JudgeError
from judge.store import FolderBlobs


@pytest.fixture(scope="module", params=["jail", "landlock"])
def engine_in_each_mode(request, shared_folder):
    try:
        engine = Engine(
            FolderBlobs(shared_folder / "files"), shared_folder / "cache", Config().aids, request.param
        )
    except JudgeError as error:
        if request.param == "landlock":
            raise
        pytest.skip(f"this host has no namespaces: {error}")
    with engine:
        yield engine
