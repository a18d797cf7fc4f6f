import os

import pytest

from hailhost.errors import BadArguments, OverLimit, RefusedByPolicy
from hailhost.paths import Home
from hailhost.settings import Safety, Settings
from hailhost.uploads import MAX_UPLOAD_BYTES, resolve_upload


@pytest.fixture
def home(tmp_path):
    own = ["settings.json", "files/a", "logs/log", "profile/Cookies"]
    for name in ["root/b", "rootless/c", *(f"home/{name}" for name in own)]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    return Home(tmp_path / "home")


@pytest.fixture
def resolve(home, tmp_path):
    def resolve(path, root="root"):
        settings = Settings(safety=Safety(upload_roots=(str(tmp_path / root),)))
        return resolve_upload(str(tmp_path / path), settings, home)

    return resolve


def test_the_files_folder_and_the_roots_are_open(resolve, home, tmp_path):
    (tmp_path / "alias").symlink_to(tmp_path / "root")
    assert resolve("home/files/a").read_text() == "home/files/a"
    assert resolve("root/b", root="alias").read_text() == "root/b"
    assert resolve_upload("a", Settings(), home).read_text() == "home/files/a"


@pytest.mark.parametrize("path", ["rootless/c", "root/../rootless/c", "root/link", "root/up/c", "absent"])
def test_a_way_out_is_refused_naming_both_places(resolve, home, tmp_path, path):
    (tmp_path / "root/link").symlink_to(tmp_path / "rootless/c")
    (tmp_path / "root/up").symlink_to(tmp_path / "rootless")
    with pytest.raises(RefusedByPolicy, match="uploadRoots") as caught:
        resolve(path)
    assert str(home.files) in str(caught.value)


@pytest.mark.parametrize(
    "path", ["home/settings.json", "home/logs/log", "home/profile/Cookies", "home/files/soft", "root/hard"]
)
def test_settings_and_logs_never_leave_even_from_inside_a_root(resolve, home, tmp_path, path):
    (home.files / "soft").symlink_to(home.settings)
    os.link(home.settings, tmp_path / "root/hard")
    with pytest.raises(RefusedByPolicy, match="never uploaded"):
        resolve(path, root=".")


def test_only_ordinary_files_up_to_the_limit(resolve, tmp_path):
    for path, cause in [("root", "not an ordinary file"), ("root/absent", "cannot be read"), ("\0", "path")]:
        with pytest.raises(BadArguments, match=cause):
            resolve(path)
    os.truncate(tmp_path / "root/b", MAX_UPLOAD_BYTES)
    assert resolve("root/b").name == "b"
    os.truncate(tmp_path / "root/b", MAX_UPLOAD_BYTES + 1)
    with pytest.raises(OverLimit, match="100 MB"):
        resolve("root/b")


@pytest.mark.parametrize("unusable", ["~\\Documents", "~nosuchuser/x"])
def test_an_unusable_root_opens_nothing_and_spoils_no_other(home, tmp_path, monkeypatch, unusable):
    monkeypatch.chdir(tmp_path)
    (tmp_path / unusable).mkdir(parents=True)
    (tmp_path / unusable / "d").write_text("")
    settings = Settings(safety=Safety(upload_roots=(unusable, str(tmp_path / "root"))))
    assert resolve_upload(str(tmp_path / "root/b"), settings, home).name == "b"
    with pytest.raises(RefusedByPolicy):
        resolve_upload(str(tmp_path / unusable / "d"), settings, home)
