"""A cocotb bench for any core with AXI-Stream ports. It checks the protocol; the host checks the data."""

import json
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cocotb
from cocotb.clock import Clock
from cocotb.simtime import get_sim_time
from cocotb.triggers import ClockCycles, First, RisingEdge, Timer

PERIOD = 4  # ns
QUIET = 32  # cycles after the last word, in which no other may come
DOZE_AFTER = 4  # idle cycles, after which the bench waits for a port instead of for each clock edge


def now() -> int:
    return int(get_sim_time("ns")) // PERIOD


@dataclass
class Bench:
    dut: Any
    jobs: list[dict[str, Any]]
    patience: int
    chance: random.Random

    async def reset(self) -> None:
        self.dut.rst_i.value, self.dut.s_axis_tvalid.value, self.dut.m_axis_tready.value = 1, 0, 0
        await ClockCycles(self.dut.clk_i, 2)
        self.dut.rst_i.value = 0

    def _input_words(self, numbers: list[int]) -> list[tuple[int, bool]]:
        width = len(self.dut.s_axis_tdata) // 8
        return [
            (int.from_bytes(given[at : at + width], "little"), at + width >= len(given))
            for given in (bytes.fromhex(self.jobs[number]["given"]) for number in numbers)
            for at in range(0, len(given), width)
        ]

    async def run(
        self, condition: str, numbers: list[int], offer: float = 1, accept: float = 1, stop_after: int = 1 << 60
    ) -> list[dict[str, Any]]:
        """Offers a word, and accepts one, with these probabilities in each cycle."""
        dut, edge, words = self.dut, RisingEdge(self.dut.clk_i), self._input_words(numbers)
        width, start = len(dut.m_axis_tdata) // 8, now()
        taken: list[int] = []
        runs: list[dict[str, Any]] = [
            {"job": number, "condition": condition, "output": "", "taken": taken, "sent": []} for number in numbers
        ]
        pending, offered, held, moved = list(runs), False, None, start
        while pending and now() < start + stop_after:
            if not offered:
                offered = len(taken) < len(words) and self.chance.random() < offer
                noise = self.chance.getrandbits(len(dut.s_axis_tdata)), self.chance.random() < 0.5
                dut.s_axis_tdata.value, dut.s_axis_tlast.value = words[len(taken)] if offered else noise
                dut.s_axis_tvalid.value = offered
            dut.m_axis_tready.value = ready = self.chance.random() < accept
            await edge  # the ports still have the values that this edge samples
            valid = bool(dut.m_axis_tvalid.value)
            word = (int(dut.m_axis_tdata.value), bool(dut.m_axis_tlast.value)) if valid else None
            assert held in (None, word), f"{condition}: an output word changed before it was accepted"
            held = None if ready else word
            if offered and dut.s_axis_tready.value:
                taken.append(moved := now())
                offered = False
            if word and ready:
                run = pending[0]
                run["output"] += word[0].to_bytes(width, "little").hex()
                run["sent"].append(moved := now())
                complete = len(run["output"]) // 2 >= self.jobs[run["job"]]["size"]
                assert word[1] == complete, f"{condition}: tlast is wrong on word {len(run['sent']) - 1}"
                pending = pending[complete:]
            assert now() - moved < self.patience, f"{condition}: no word moved for {self.patience} cycles"
            if not valid and now() - moved > DOZE_AFTER and (offered or len(taken) == len(words)):
                longest = max(0, min(self.patience, start + stop_after - now() - 1))
                await First(
                    RisingEdge(dut.m_axis_tvalid), RisingEdge(dut.s_axis_tready), Timer(longest * PERIOD + 1, "ns")
                )
        if not pending:
            assert len(taken) == len(words), f"{condition}: the output ended before all input was taken"
            dut.s_axis_tvalid.value = 0
            for _ in range(QUIET):
                await edge
                assert not dut.m_axis_tvalid.value, f"{condition}: a word came after the last one"
        return runs


@cocotb.test()  # type: ignore[untyped-decorator]
async def streams(dut: Any) -> None:
    stimulus = json.loads(Path("stimulus.json").read_text())
    bench = Bench(dut, stimulus["jobs"], stimulus["patience"], random.Random(0))
    Clock(dut.clk_i, PERIOD, "ns", impl="gpi").start(start_high=False)
    await bench.reset()
    runs = [run for number in range(len(bench.jobs)) for run in await bench.run("alone", [number])]
    stressed = list(range(len(bench.jobs)))[: stimulus["stressed"]]
    runs += await bench.run("back to back", [*stressed, 0])
    runs += await bench.run("slow input", stressed, offer=0.3, accept=0.8)
    runs += await bench.run("slow output", stressed, offer=0.8, accept=0.3)
    length = runs[0]["sent"][-1] - runs[0]["taken"][0]
    for share in (0.05, 0.5, 0.97):
        await bench.run("cut short", [0], stop_after=max(1, int(share * length)))
        await bench.reset()
        runs += await bench.run(f"after a reset {share:.0%} into a job", stressed[-1:])
    Path("observed.json").write_text(json.dumps(runs))
