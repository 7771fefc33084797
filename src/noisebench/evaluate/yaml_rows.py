"""A YAML file of sets, as the rows of a table. Values stay as they were typed, so 010 is not octal, nor `no` false."""

import re
from collections.abc import Iterator
from pathlib import Path

import yaml
from yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from noisebench.errors import InputError
from noisebench.tabular import MAX_ROWS, Row, decoded, read_bytes, tidy, too_many_rows

LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
MAX_DEPTH = 8
NULLS = ("~", "null", "Null", "NULL")
LAYOUT = "write a list of sets, or each set under its name"


def _check_size(path: Path, text: str) -> None:
    """Before the tree is built, which is slow, and which deep nesting would crash."""
    if len(re.findall(r"\n *- +(?:\{|\w+: )", text)) > MAX_ROWS:  # the usual layout shows without parsing
        raise too_many_rows(path)
    depth = mappings = 0
    for event in map(type, iter(LOADER(text).get_event, None)):
        if event is not yaml.ScalarEvent:
            depth += issubclass(event, yaml.CollectionStartEvent) - issubclass(event, yaml.CollectionEndEvent)
            mappings += event is yaml.MappingStartEvent
            if depth > MAX_DEPTH:
                raise InputError(f"{path}: nested too deeply: {LAYOUT}")
            if mappings > MAX_ROWS + 2:  # the file itself and `sets` may be mappings too
                raise too_many_rows(path)


class _Reader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.known_cells: dict[Node, str] = {}  # aliases may name one node any number of times
        self.known_fields: dict[Node, dict[str, Node]] = {}

    def place(self, node: Node) -> str:
        return f"{self.path}, line {node.start_mark.line + 1}"

    def fields(self, node: Node) -> dict[str, Node]:
        """With those of `<<` and `parameters` taken in."""
        if not isinstance(node, MappingNode):
            raise InputError(f"{self.place(node)}: this is not a set of name: value pairs")
        if node not in self.known_fields:
            inherited = self.known_fields.setdefault(node, {})
            own: dict[str, Node] = {}
            for key, value in node.value:
                name = self.cell(key)
                if name == "<<" or (name.lower() == "parameters" and isinstance(value, MappingNode)):
                    for parent in reversed(value.value) if isinstance(value, SequenceNode) else [value]:
                        inherited |= self.fields(parent)
                elif name in own:
                    raise InputError(f"{self.place(key)}: {name} is there twice")
                else:
                    own[name] = value
            inherited |= own
        return self.known_fields[node]

    def cell(self, node: Node) -> str:
        if isinstance(node, ScalarNode):
            return "" if node.value in NULLS and not node.style else tidy(node.value)
        if node not in self.known_cells:
            if not all(isinstance(item, ScalarNode) for item in node.value):
                raise InputError(f"{self.place(node)}: a value, a list or a range such as 32..128:8 must stand here")
            self.known_cells[node] = f"[{', '.join(map(self.cell, node.value))}]"
        return self.known_cells[node]

    def row(self, node: Node, shared: dict[str, str]) -> Row:
        try:
            cells = [(name, self.cell(value)) for name, value in self.fields(node).items()]
        except InputError as error:
            return Row(self.place(node), shared, fault=str(error).removeprefix(f"{self.place(node)}: "))
        own = {name.lower(): cell for name, cell in cells}
        fault = "a name is there twice, in two cases" if len(own) < len(cells) else ""
        return Row(self.place(node), {name: cell for name, cell in (shared | own).items() if cell}, fault=fault)

    def rows(self, top: Node, shared: dict[str, str]) -> Iterator[Row]:
        """Plain values beside the sets are shared by them all."""
        if isinstance(top, SequenceNode):
            yield from (self.row(node, shared) for node in top.value)
            return
        if not isinstance(top, MappingNode):
            raise InputError(f"{self.place(top)}: {LAYOUT}")
        fields = self.fields(top)
        sets = {name: one for name, one in fields.items() if isinstance(one, MappingNode) or name.lower() == "sets"}
        if not sets:
            yield self.row(top, shared)
            return
        shared = shared | {name.lower(): self.cell(node) for name, node in fields.items() if name not in sets}
        for name, node in sets.items():
            yield from self.rows(node, shared) if name.lower() == "sets" else [self.row(node, shared | {"name": name})]


def read_yaml(path: Path) -> list[Row]:
    text = decoded(path, read_bytes(path))
    try:
        _check_size(path, text)
        documents = [top for top in yaml.compose_all(text, LOADER) if top.value]
        return [row for top in documents for row in _Reader(path).rows(top, {})]
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{line}: not valid YAML: {error.problem}") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{path}: not valid YAML: {error}") from None
