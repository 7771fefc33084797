"""The Firekite core, the AES cores and the DMA. `reproduce` checks every listed variant."""

import hashlib
import json

import pytest
from harness import vectors

from noisebench import catalog
from noisebench.fpga import direct
from noisebench.fpga.core import Mismatch, core
from noisebench.fpga.simulate import Simulator, lint
from noisebench.fpga.streams import Transfer, check_streams
from noisebench.fpga.workshop import ToolFailure, workshop
from noisebench.hardware.firekite.core import PUBLISHED, Command, command, variant
from noisebench.impls.firekite.model import FirekiteModel
from noisebench.impls.firekite.parameters import FirekiteParameters
from noisebench.sandbox import Sandbox

exhaustive = pytest.mark.exhaustive


@pytest.fixture
def shop():
    with workshop(Sandbox.prepare(environment="hardware")) as made:
        yield made


def check(name, one, shop):
    return core(name).core.check(one, Simulator(shop, one))


def with_fault(one, folder, file, right, wrong):
    (source,) = [path for path in one.sources if path.name == file]
    assert right in source.read_text()
    (folder / file).write_text(source.read_text().replace(right, wrong))
    return one.model_copy(update={"sources": [folder / file if path == source else path for path in one.sources]})


def narrow_dma():
    return core("dma").variant("sp128").model_copy(update={"parameters": {"BUS": 32, "DUAL_PORT": 0}})


@pytest.mark.parametrize(
    ("number", "rows", "key_ram"),
    [(0, 32, True), *(pytest.param(number, 128, False, marks=exhaustive) for number in (1, 2, 3))],
)
def test_firekite_gives_the_outside_vectors(shop, number, rows, key_ram):
    vector = json.loads(vectors("firekite_vectors.json").read_text())["vectors"][number]
    p, width = FirekiteParameters(m=vector["m"], n=vector["n"], k=vector["k"]), rows // 8
    key, state, size = bytes.fromhex(vector["key"]), bytes.fromhex(vector["state"]), vector["output"]["bits"] // 8
    model = FirekiteModel(p)
    model.load_key(key)
    model.load_state(state)
    keystream = model.stream(size + -size % width)
    assert hashlib.sha256(keystream[:size]).hexdigest() == vector["output"]["sha256"]

    given = [(Command.KEY, key), (Command.STATE, state), (Command.MESSAGE, bytes(size))]
    job = Transfer(b"".join(command(code, payload, width) for code, payload in given), keystream)
    simulator = Simulator(shop, variant("outside", p, rows, key_ram))
    sent = check_streams(simulator, [job], stressed=1)[0].sent
    if vector["rounds"] > 2:  # none of these blocks ends with a word, so a round has one step more
        assert sent[2 * p.output_bits // rows] - sent[p.output_bits // rows] == p.n // rows + 1


@exhaustive
@pytest.mark.parametrize("name", ["logic", "block-ram"])
def test_the_published_set_takes_32_cycles_a_round(name):
    assert direct.simulate(core("firekite"), core("firekite").variant(name)).cycles("round") == 32


def test_noise_that_cancels_a_repeated_index_fails(shop, tmp_path):
    faulty = with_fault(core("firekite").variant("tiny"), tmp_path, "firekite_noise.sv", "UNION(1)", "UNION(0)")
    with pytest.raises(Mismatch, match="job 0, alone: byte 0 "):
        check("firekite", faulty, shop)


def test_a_users_set_gets_a_core_if_one_can_be_built(shop):
    def variants(**changes):
        return core("firekite").core.variants_for("firekite", catalog.manifest("firekite").parameters(changes))

    assert variants(set="fpga")[0].parameters == variant("logic", PUBLISHED).parameters
    (little_output,) = variants(m=199, n=256, k=6)
    assert little_output.parameters["ROWS"] == 8
    lint(shop, little_output)
    assert variants(matrix="random") == variants(m=203, n=256, k=6) == variants(m=3000, n=8192) == []


@pytest.mark.parametrize(("name", "cycles"), [("ctr4", 2.5), pytest.param("cbc", 10, marks=exhaustive)])
def test_aes_matches_pycryptodome(shop, name, cycles):
    assert check("aes", core("aes").variant(name), shop) == {"block": cycles}


def test_a_single_port_reads_then_encrypts_then_writes(shop):
    lint(shop, narrow_dma())
    (cycles,) = check("dma", narrow_dma(), shop).values()
    assert 4 + 10 + 4 <= cycles / 3072 < 4 + 10 + 4 + 4  # and the hand-overs between the three


def test_a_dma_that_reads_and_writes_on_one_port_fails(shop, tmp_path):
    faulty = with_fault(narrow_dma(), tmp_path, "dma.sv", "{phase == READ, phase", "{phase != ENCRYPT, phase")
    with pytest.raises(ToolFailure, match="meet on the single port"):
        check("dma", faulty, shop)
