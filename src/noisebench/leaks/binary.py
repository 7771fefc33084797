"""Reads a library: its divisions, its marks, and the source of an address."""

import re
import struct
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from noisebench.errors import Failure
from noisebench.leaks.records import Mark, Place
from noisebench.sandbox import Sandbox

# Instructions whose time can depend on their operands: x86's integer, vector and x87 ones, and then Arm's.
DIVISION = re.compile(r"(i?div[bwlq]|v?(div|sqrt)[sp][sdh]|fi?divr?p?[sl]?|fsqrt|fprem1?|[su]div)\b")
WIDTHS = {"b": 1, "w": 2, "l": 4, "q": 8, "sh": 2, "ss": 4, "sd": 8}
VECTOR_REGISTERS = 16  # that the probe can read


@dataclass(frozen=True)
class Instruction:
    length: int
    text: str

    @property
    def result(self) -> tuple[int, int] | None:
        """A division's vector register, or -1 for rax, and the bytes of it. None if the probe cannot read it."""
        if integer := re.match(r"i?div([bwlq]) ", self.text):
            return -1, WIDTHS[integer[1]]
        vector = re.match(r"v?(?:div|sqrt)([sp][sdh]) .*%([xy])mm(\d+)$", self.text)
        if vector and int(vector[3]) < VECTOR_REGISTERS:
            return int(vector[3]), WIDTHS.get(vector[1], 16 if vector[2] == "x" else 32)
        return None


@dataclass(frozen=True)
class Library:
    path: Path
    tools: Sandbox

    def _ask(self, *command: str, script: str = "") -> str:
        done = self.tools.run([*command, self.path], script, reads=[self.path.parent])
        if done.returncode:
            raise Failure(f"{command[0]} failed: {done.stderr.strip()}")
        return done.stdout

    @cached_property
    def instructions(self) -> dict[int, Instruction]:
        listing = self._ask("objdump", "--disassemble", "--insn-width=16", "--disassembler-options=suffix")
        return {
            int(offset, 16): Instruction(len(code.replace(" ", "")) // 2, " ".join(text.split()))
            for offset, code, text in re.findall(r"^ +([0-9a-f]+):\t([0-9a-f ]+)\t([^#\n]+)", listing, re.MULTILINE)
        }

    @cached_property
    def divisions(self) -> list[int]:
        return [offset for offset, one in self.instructions.items() if DIVISION.match(one.text)]

    @cached_property
    def marks(self) -> list[Mark]:
        """The section holds, for each, 8 bytes of offset and then "KIND WHAT" and a zero."""
        rows = re.findall(r"^  0x[0-9a-f]{8} (.{35})", self._ask("readelf", "--hex-dump=.nb_marks"), re.MULTILINE)
        entries = re.findall(rb"(.{8})(\w+) (.*?)\0", bytes.fromhex("".join(rows)), re.DOTALL)
        offsets = [struct.unpack("<Q", offset)[0] for offset, _, _ in entries]
        places = self.places(offsets)
        return [
            Mark(**dict(places[offset]), kind=kind.decode(), what=what.decode(errors="replace"))
            for offset, (_, kind, what) in zip(offsets, entries, strict=True)
        ]

    def watch_commands(self) -> list[str]:
        commands = [f"mark {mark.offset} {int(mark.kind == 'declared')}" for mark in self.marks]
        for offset in self.divisions:
            if result := (one := self.instructions[offset]).result:
                commands.append(f"division {offset} {one.length} {result[0]} {result[1]} {int('(%rip)' in one.text)}")
        return commands

    def places(self, offsets: Iterable[int]) -> dict[int, Place]:
        """Each in the innermost inlined function that is not of a system header."""
        if not (script := "\n".join(map(hex, set(offsets)))):
            return {}
        answer = self._ask("addr2line", "--addresses", "--functions", "--inlines", "--demangle", "--exe", script=script)
        places = {}
        for entry in re.split(r"^0x", answer, flags=re.MULTILINE)[1:]:
            address, *lines = entry.splitlines()
            frames = list(zip(lines[::2], lines[1::2], strict=True))
            function, line = next((one for one in frames if not re.search("/include/", one[1])), frames[-1])
            source = Path(line.partition(" (discriminator")[0]).name
            one = self.instructions.get(offset := int(address, 16))
            places[offset] = Place(
                offset=offset,
                function=function,
                source="" if "?" in source else source,
                instruction=one.text if one else "",
            )
        return places
