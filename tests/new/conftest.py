import pytest


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A registry of its own, and a current folder whose name would break careless quoting."""
    folder = tmp_path / "my é 'schemes' & (more)"
    folder.mkdir()
    monkeypatch.setenv("NOISEBENCH_CONFIG", str(tmp_path / "config"))
    monkeypatch.delenv("NOISEBENCH_PATH", raising=False)
    monkeypatch.chdir(folder)
    return folder
