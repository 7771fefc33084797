"""Which inputs are secret, and the calls on which an operation is checked."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random

from noisebench import catalog
from noisebench.catalog import Manifest
from noisebench.errors import InputError
from noisebench.parameters import Parameters
from noisebench.scheme import Call, Script, as_bytes

VARIANTS = 16  # values of each secret, for the timing test


@dataclass(frozen=True)
class Secret:
    """The bytes `start:stop` of one of a call's inputs."""

    input: int
    start: int = 0
    stop: int | None = None
    varied: bool = True  # False where a public value comes from it, which may change the time


def every_byte_string(p: Parameters, call: Call) -> Iterator[Secret]:
    """What is secret in a scheme that does not say. Integers are lengths and positions."""
    return (Secret(index) for index, item in enumerate(call.inputs) if isinstance(item, bytes))


def secrets_file(manifest: Manifest) -> Path | None:
    path = manifest.folder / "leaks.py"
    return path if path.is_file() else None


def _shape(script: Script) -> list[object]:
    return [(call.operation, call.output, [len(as_bytes(item)) for item in call.inputs]) for call in script]


@dataclass(frozen=True)
class Exercise:
    """An operation's benchmark: the calls that prepare it, and one call of each kind that it times."""

    manifest: Manifest
    p: Parameters
    operation: str

    def _scripts(self, seed: int) -> list[Script]:
        load = self.manifest.scheme.workload(self.p, self.operation, Random(seed))
        kinds: dict[str, list[Call]] = {}
        for call in load.timed:
            kinds.setdefault(call.operation, []).append(call)
        return [[*load.prepare, *calls] for calls in zip(*kinds.values(), strict=False)]

    @cached_property
    def _first(self) -> list[Script]:
        return self._scripts(0)

    @property
    def script(self) -> Script:
        return self._first[0]

    def masks(self, call: Call, only_varied: bool = False) -> list[bytearray]:
        """For each input, 0xff at its secret bytes."""
        path = secrets_file(self.manifest)
        secrets: Callable[[Parameters, Call], Iterable[Secret]] = every_byte_string
        masks = [bytearray(len(as_bytes(item))) for item in call.inputs]
        try:
            if path:
                secrets = catalog.load(self.manifest.folder, "leaks:secrets")
            named = list(secrets(self.p, call))
        except Exception as error:  # a user's code
            raise InputError(f"{path}: secrets(p, call) failed on {call.operation}: {error!r}") from None
        for secret in named:
            if not isinstance(secret, Secret) or secret.input not in range(len(masks)):
                raise InputError(f"{path}: {secret!r} is no Secret of the {len(masks)} inputs of {call.operation}")
            mask, part = masks[secret.input], slice(secret.start, secret.stop)
            if mask and not mask[part]:
                raise InputError(f"{path}: {secret!r} is none of the {len(mask)} bytes of that input")
            if secret.varied or not only_varied:
                mask[part] = b"\xff" * len(mask[part])
        return masks

    def calls_with_secrets(self, only_varied: bool = False) -> list[int]:
        return [index for index, call in enumerate(self.script) if any(map(any, self.masks(call, only_varied)))]

    def described(self) -> Iterator[str]:
        """The secrets in words, for the record."""
        for call in self.script:
            for place, (mask, varied) in enumerate(zip(self.masks(call), self.masks(call, True), strict=True)):
                if count := mask.count(0xFF):
                    held = count - varied.count(0xFF)
                    fixed = f", {held} of them fixed in the timing test" if held else ""
                    yield f"{call.operation}, input {place}: {count} of {len(mask)} bytes{fixed}"

    @cached_property
    def variants(self) -> list[Script]:
        """Scripts of one shape that differ in their secrets. They are workloads too, so every secret is a valid one."""
        masks = [mask for call in self.script for mask in self.masks(call, only_varied=True)]
        with_secrets = self.calls_with_secrets(only_varied=True)
        # The scripts of one workload share the calls that prepare it.
        shared = len(self._first) == 1 or any(self._first[0][i] is self._first[1][i] for i in with_secrets)
        found: dict[tuple[int, ...], Script] = {}
        for scripts in itertools.chain([self._first], map(self._scripts, range(1, VARIANTS if with_secrets else 1))):
            for script in scripts[: 1 if shared else VARIANTS]:
                if _shape(script) == _shape(self.script):
                    inputs = (as_bytes(item) for call in script for item in call.inputs)
                    values = (int.from_bytes(a) & int.from_bytes(b) for a, b in zip(inputs, masks, strict=True))
                    found.setdefault(tuple(values), script)
            if len(found) >= VARIANTS:
                break
        return list(found.values())[:VARIANTS]

    def command(self, only_varied: bool) -> str:
        """For the probe: every secret of one script, or those that are varied of all the variants."""
        scripts = self.variants if only_varied else [self.script]
        words = [f"script {len(self.script)} {len(scripts)}"]
        for index, call in enumerate(self.script):
            words.append(f"{call.operation} {call.output} {len(call.inputs)}")
            for place, mask in enumerate(self.masks(call, only_varied)):
                values = b"".join(as_bytes(script[index].inputs[place]) for script in scripts)
                words.append(f"{len(mask)} {mask.hex()} {values.hex()}")
        return "\n".join(words)
