import json
import os
import shutil
from pathlib import Path

import pytest
from harness import CHECKOUT, noisebench

from noisebench import catalog, registry, scaffold
from noisebench.errors import InputError


def new(name, folder):
    return scaffold.write_scheme(scaffold.checked_name(name), folder)


def test_a_new_scheme_works_from_any_folder(home):
    assert json.loads(noisebench("new", "My-PRF", "--json").stdout)["folder"] == str(home / "my-prf")
    # 3 * 0x0200 + 0x0100 * 5 = 0x0b00, and the other row wraps: 3 * 0xffff = 0x2fffd.
    fields = json.dumps({"key": "0300 0001", "a": "0002 0500 ffff 0000"})
    done = noisebench("run", "my-prf", "n=2", "rows=2", "--input", "-", input=fields, cwd=CHECKOUT)
    assert json.loads(done.stdout)["output"] == "0bff", done.stderr
    level = json.loads(noisebench("explain", "my-prf.level", "--json", cwd="/").stdout)
    assert float(level["ours"]) >= float(level["published"])


def test_from_the_checkout_it_goes_to_the_home_folder(home, monkeypatch):
    monkeypatch.chdir(CHECKOUT / "docs")
    monkeypatch.setenv("HOME", str(home))
    assert scaffold.default_folder("mine") == home / "noisebench-schemes" / "mine"
    with pytest.raises(InputError, match="inside noisebench's own files"):
        new("mine", CHECKOUT / "mine")


@pytest.mark.parametrize("name", ["Firekite", "ggm", "common", "claims", "mlwr_prf", "lwe"])
def test_a_name_that_is_taken_is_refused(name):
    with pytest.raises(InputError, match="is taken by"):
        scaffold.checked_name(name)


@pytest.mark.parametrize("name", ["", "../x", "a.b", "a b", "é", "$(x)", "=1", "1a", "a" * 41])
def test_a_name_that_is_no_word_is_refused(name):
    with pytest.raises(InputError, match="cannot name a scheme"):
        scaffold.checked_name(name)


def test_nothing_is_overwritten_and_a_failure_leaves_nothing(home, monkeypatch):
    claims = home / "paper" / "claims" / "mine.csv"
    claims.parent.mkdir(parents=True)
    claims.write_text("precious")
    before = set(home.rglob("*"))
    with pytest.raises(InputError, match="nothing is overwritten"):
        new("mine", home)
    with pytest.raises(InputError, match="build tools cannot take"):
        new("other", home / "$(x)")
    monkeypatch.setenv("NOISEBENCH_CONFIG", str(claims))
    with pytest.raises(InputError, match="cannot make the folder"):
        new("other", home / "deep" / "er")
    assert set(home.rglob("*")) == before and claims.read_text() == "precious"


def test_only_a_folder_that_the_user_named_is_read(home, monkeypatch):
    new("one", home)
    new("two", home)
    assert registry.registered() == [home] and {"one", "two"} < set(catalog.schemes())
    with monkeypatch.context() as patch:
        patch.setattr(Path, "stat", lambda path, **_: os.stat_result([0, 0, 0, 0, os.getuid() + 1, 0, 0, 0, 0, 0]))
        assert home not in catalog.roots()
    registry.remove(home)
    assert "one" not in catalog.schemes()  # though it is the current folder
    registry.registry_file().write_text(".\n")
    assert "one" not in catalog.schemes()


def test_a_moved_folder_is_named_and_can_be_added_again(home):
    new("mine", home / "old")
    (home / "old").rename(home / "new")
    with pytest.raises(InputError, match="old is registered, but: No such file"):
        catalog.manifest("mine")
    done = noisebench("folders", "--add", "new", "--remove", "old", "--json")
    assert json.loads(done.stdout) == [{"folder": str(home / "new"), "schemes": ["mine"], "status": "ok"}]


def test_a_broken_or_clashing_scheme_stops_no_other(home, capsys):
    new("mine", home)
    shutil.copytree(home / "impls" / "mine", home / "impls" / "ggm")
    (home / "impls" / "mine" / "scheme.toml").write_text("[mine")
    assert "firekite" in catalog.schemes() and "mine" not in catalog.schemes()
    warnings = capsys.readouterr().err
    assert "mine/scheme.toml" in warnings and "the name of its folder is taken" in warnings


@pytest.mark.parametrize(
    ("name", "code", "message"),
    [("gone", None, "there is no scheme.py"), ("empty", "", "defines no 'WeakPrf'"), ("typo", "\nclass", "line 2")],
)
def test_a_fault_in_the_python_is_named(home, name, code, message):
    new(name, home)
    path = home / "impls" / name / "scheme.py"
    path.unlink() if code is None else path.write_text(code)
    with pytest.raises(InputError, match=message):
        catalog.manifest(name).parameters()
