"""Digests of exactly the sources that a result depends on: a file, and all that it includes or imports."""

import ast
import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from noisebench.catalog import roots
from noisebench.errors import InputError
from noisebench.files import PACKAGE, ROOT

COMMON = ROOT / "impls" / "common"
Needs = Callable[[Path], Iterable[Path]]


def sha256(content: str | bytes) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


_resolve: Callable[[Path], Path] = cache(Path.resolve)


def resolved(path: Path) -> Path:
    """As `Path.resolve`, which is slow. The links among sources do not change while a command runs."""
    return _resolve(path.absolute())


def _entry(path: Path) -> str:
    """By name and content, so that moving the checkout changes nothing."""
    return f"{path.name} {sha256(path.read_bytes())}"


def _combined(entries: Iterable[str]) -> str:
    return sha256("\n".join(sorted(entries)))


def digest_files(paths: Iterable[Path]) -> str:
    return _combined(map(_entry, paths))


@cache
def _examined(needs: Needs, path: Path, _changed: int, _size: int) -> tuple[str, frozenset[Path]]:
    """Cached until the file changes, since a plan asks of the same few files a thousand times."""
    return _entry(path), frozenset(map(resolved, needs(path)))


def _digest_closure(start: Iterable[Path], needs: Needs) -> str:
    entries: dict[Path, str] = {}
    pending = set(map(resolved, start))
    while pending:
        status = (path := pending.pop()).stat()
        entries[path], needed = _examined(needs, path, status.st_ctime_ns, status.st_size)
        pending |= needed.difference(entries)
    return _combined(entries.values())


def _included(path: Path) -> Iterator[Path]:
    for name in re.findall(r'^\s*#\s*include\s+"([^"]+)"', path.read_text(errors="replace"), re.MULTILINE):
        yield from [candidate for candidate in (path.parent / name, COMMON / name) if candidate.is_file()][:1]


def _inner_statements(node: ast.AST) -> Iterator[ast.AST]:
    for block in ("body", "orelse", "handlers", "finalbody", "cases"):
        yield from getattr(node, block, ())


def _import_statements(source: bytes) -> list[tuple[int, str]]:
    """(leading dots, dotted name) for each module that a source may import. Imports for type checking do not run."""
    names: list[tuple[int, str]] = []
    # Expressions are most of a tree, and matter only in the few files where a string may name a module.
    children = ast.iter_child_nodes if re.search(rb"""["']noisebench[\w.]""", source) else _inner_statements
    pending: list[ast.AST] = list(ast.parse(source).body)
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Import):
            names += [(0, alias.name) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            stem = [node.module] if node.module else []
            names += [(node.level, ".".join(stem))] + [(node.level, ".".join([*stem, a.name])) for a in node.names]
        elif isinstance(node, ast.Constant):  # "noisebench.module:function" names what runs under Sage
            names += [(0, name) for name in re.findall(r"^(noisebench[\w.]+):\w+$", str(node.value))]
        elif not (isinstance(node, ast.If) and getattr(node.test, "id", None) == "TYPE_CHECKING"):
            pending += children(node)
    return names


def _existing(folders: Iterable[Path], module: str) -> Iterator[Path]:
    return (file for folder in folders if (file := folder / f"{module.replace('.', '/')}.py").is_file())


def _imported(path: Path) -> Iterator[Path]:
    try:
        statements, folders = set(_import_statements(path.read_bytes())), [PACKAGE, *roots()]
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}") from None
    for level, name in statements:
        if level:
            yield from _existing([path.parents[level - 1]], name)
        elif name.startswith("noisebench."):
            yield from _existing(folders, name.partition(".")[2])


def module_file(name: str) -> Path:
    """Without importing it, since it may need Sage."""
    for file in _existing([PACKAGE, *roots()], name.partition(".")[2]):
        return file
    raise InputError(f"there is no module {name}")


def c_digest(sources: Iterable[Path]) -> str:
    return _digest_closure(sources, _included)


def python_digest(*modules: Path) -> str:
    return _digest_closure(modules, _imported)
