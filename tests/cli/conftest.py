import pytest

pytest.register_assert_rewrite("cli_support", "clip_support")


@pytest.fixture(autouse=True)
def empty_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
