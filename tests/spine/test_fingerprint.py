"""Which files a digest covers, and what is said of a source that cannot be read."""

import pytest

from noisebench.catalog import source_file
from noisebench.errors import InputError
from noisebench.files import PACKAGE
from noisebench.fingerprint import c_digest, digest_files, python_digest


@pytest.mark.parametrize(
    ("source", "covered"),
    [
        ("class A:\n def f():\n  with a:\n   from . import other", True),
        ("for a in b: pass\nelse: from .other import x", True),
        ("try: pass\nexcept E: from . import other", True),
        ("try: pass\nfinally: from . import other", True),
        ("match a:\n case 1: from . import other", True),
        ("if TYPE_CHECKING: from . import other", False),
    ],
)
def test_an_import_counts_wherever_it_may_run(tmp_path, source, covered):
    main, other = tmp_path / "main.py", tmp_path / "other.py"
    main.write_text(source)
    other.write_text("")
    assert python_digest(main) == digest_files([main, other] if covered else [main])


def test_a_string_may_name_a_module(tmp_path):
    (main := tmp_path / "main.py").write_text("call({1: ['noisebench.errors:unknown']})")
    assert python_digest(main) == digest_files([main, PACKAGE / "errors.py"])


def test_a_header_in_latin_1_is_followed_and_its_edit_is_seen(tmp_path):
    main, header = tmp_path / "main.c", tmp_path / "a.h"
    main.write_text('#include "a.h"\n')
    for text in ("/* Möbius */", "/* Möbius, again */"):
        header.write_text(text, encoding="latin-1")
        assert c_digest([main]) == digest_files([main, header])


def test_a_syntax_error_names_its_line(tmp_path):
    (tmp_path / "main.py").write_text("\ndef (")
    with pytest.raises(InputError, match=r"main\.py, line 2"):
        python_digest(tmp_path / "main.py")


def test_a_manifest_may_name_a_module_in_a_subfolder(tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "more/security.py").touch()
    assert source_file(tmp_path, "more.security:assumptions") == tmp_path / "more/security.py"
    with pytest.raises(InputError, match=r"there is no security\.py"):
        source_file(tmp_path, "security:assumptions")
