"""Writes a small working scheme, with its paper, into a folder of the user's."""

import re
from contextlib import ExitStack
from pathlib import Path
from string import Template

from noisebench import catalog, registry
from noisebench.errors import InputError
from noisebench.files import PACKAGE, ROOT, make_folder

TEMPLATE = PACKAGE / "templates" / "scheme"
MAX_NAME = 40


def checked_name(written: str) -> str:
    """It becomes a word of the command line, a folder, a TOML key and the start of each claim's id."""
    name = written.strip().lower()
    if len(name) > MAX_NAME or not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name):
        raise InputError(
            f"{written!r} cannot name a scheme: use up to {MAX_NAME} ASCII letters, digits, - and _, a letter first. "
            "The title in scheme.toml can be any text."
        )
    holders = [
        known[name].folder for known in (catalog.schemes(), catalog.papers(), catalog.problems()) if name in known
    ]
    holders += [
        path for root in catalog.roots() for kind in ("impls", "paper") if (path := root / kind / name).exists()
    ]
    if holders:
        raise InputError(f"the name {name} is taken by {holders[0]}")
    return name


def default_folder(name: str) -> Path:
    here = Path.cwd()
    return (Path.home() / "noisebench-schemes" if here.is_relative_to(ROOT) else here) / name


def write_scheme(name: str, folder: Path) -> list[Path]:
    """Registers the folder too. If anything fails, the files that were written are taken away again."""
    registry.check_place(folder)
    sources = {
        folder / str(path.relative_to(TEMPLATE).with_suffix("")).replace("NAME", name): path
        for path in sorted(TEMPLATE.rglob("*.in"))
    }
    for path in [folder / "impls" / name, folder / "paper" / name, *sources]:
        if path.exists() or path.is_symlink():
            raise InputError(
                f"{path} exists, and nothing is overwritten. `noisebench folders --add` registers a folder."
            )
    with ExitStack() as undo:
        try:
            for path, source in sources.items():
                for parent in reversed([parent for parent in path.parents if not parent.exists()]):
                    undo.callback(make_folder(parent).rmdir)
                with path.open("x") as file:
                    undo.callback(path.unlink)
                    file.write(Template(source.read_text()).substitute(name=name))
        except OSError as error:
            raise InputError(f"cannot write into {folder}: {error.strerror}") from None
        registry.add(folder)
        undo.pop_all()
    catalog.collect.cache_clear()
    return list(sources)
