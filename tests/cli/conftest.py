import pytest


@pytest.fixture
def home(shared_folder, tmp_path_factory):
    """An AUTOCODE_HOME that shares its builds with the rest of the run."""
    folder = tmp_path_factory.mktemp("home")
    (shared_folder / "cache").mkdir(exist_ok=True)
    (folder / "cache").symlink_to(shared_folder / "cache")
    return folder
