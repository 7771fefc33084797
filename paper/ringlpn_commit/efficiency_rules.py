"""Rules for sizes, counts and speeds (Section 5 and Table 1)."""

from noisebench.claims import Question
from noisebench.evidence import Evidence
from noisebench.outcomes import Context, Outcome, Recomputed, Underspecified
from noisebench.study import Rules

from . import formulas
from .experiments import pedersen
from .parameter_rules import parameters

rules = Rules()


@rules("abs.mults", "s5.pk")
def key_elements(claim: Question, _: Evidence) -> Outcome:
    p = parameters(claim)
    working = f"M and R have N/n = {p.beta} elements each, and Figure 1 multiplies by each once."
    if claim.name == "abs.mults":
        working += f" Winograd's identity, which our fast implementation uses, needs only {p.beta + 1} products."
    return Recomputed(2 * p.beta, "paper-formula", working)


@rules("s5.matrix")
def matrix_size(claim: Question, _: Evidence) -> Outcome:
    return Recomputed(claim.integer("n") ** 2 / 8 / 1024, "paper-formula", "n^2/8 bytes.")


@rules("s5.coalesced_cores")
def coalesced_cores(claim: Question, _: Evidence) -> Outcome:
    return Recomputed(parameters(claim).element_bytes, "paper-formula", "One for each byte of the product: n/8.")


@rules("s5.threads", "t1.*.field.threads")
def field_threads(claim: Question, _: Evidence) -> Outcome:
    threads = formulas.multiplication_threads(claim.integer("n"), claim.integer("L"))
    return Recomputed(threads, "paper-formula", "(n/L)(n/L + 1).")


@rules("t1.*.matvec.threads")
def matrix_threads(claim: Question, _: Evidence) -> Outcome:
    p = parameters(claim)
    reason = (
        "Section 5 gives n threads to the uncoalesced product and n/8 to the coalesced one, and Table 1 has them the "
        "other way round. The paper does not show which is right. Ours follows the text."
    )
    return Underspecified(reason, p.element_bytes if claim.given["impl"] == "coalesced" else p.n)


@rules("s5.f_weight")
def modulus_weight(claim: Question, _: Evidence) -> Outcome:
    p = parameters(claim)
    polynomial = formulas.polynomial([p.n, *p.taps])
    working = f"No trinomial of this degree is irreducible, by Swan's theorem. Rabin's test shows that {polynomial} is."
    return Recomputed(1 + len(p.taps), "paper-formula", working)


@rules("s5.parallel")
def parallel_products(claim: Question, _: Evidence) -> Outcome:
    cores, threads = claim.integer("cores"), claim.integer("threads")
    return Recomputed(cores / threads, "arithmetic", f"{cores}/{threads}.")


@rules("s5.commits")
def parallel_commitments(claim: Question, _: Evidence) -> Outcome:
    cores, threads, products = map(claim.integer, ("cores", "threads", "mults"))
    return Recomputed(cores / threads / products, "arithmetic", f"{cores}/({threads} x {products}).")


@rules("abs.cpb")
def cycles_per_bit(claim: Question, _: Evidence) -> Outcome:
    cores, threads, products = map(claim.integer, ("cores", "threads", "mults"))
    cycles, n = claim.real("cycles"), parameters(claim).n
    working = f"{cycles} x {threads} x {products}/({cores} x {n}): an estimate from one product, with no noise drawn."
    cause = f"It inherits the slip in Table 1: that cell, times {products}/{n}, gives the printed value."
    return Recomputed(cycles * threads * products / (cores * n), "arithmetic", working, corrected="104.1", cause=cause)


@rules("s5.gpu_vs_cpu")
def gpu_over_cpu(_: Question, evidence: Evidence) -> Outcome:
    cpu, gpu = (evidence.published(f"ringlpn_commit.t1.{device}.field.norm") for device in ("i7", "hd7950"))
    working = f"The last row of Table 1 as printed: {cpu:.0f}/{gpu}."
    return Recomputed(cpu / gpu, "arithmetic", working, approximate=True)


@rules("s5.pedersen_mults")
def pedersen_products(claim: Question, _: Evidence) -> Outcome:
    kappa, products = claim.integer("kappa"), 2 * parameters(claim).beta
    return Recomputed(kappa / products, "arithmetic", f"{kappa}/{products}.")


@rules("s5.pedersen_cpb")
def pedersen_per_bit(claim: Question, _: Evidence) -> Outcome:
    cycles, bits = claim.integer("cycles"), claim.integer("bits")
    return Recomputed(2 * cycles / bits, "arithmetic", f"Two exponentiations: 2 x {cycles}/{bits}.")


@rules("s5.ec_exp")
def exponentiation(_: Question, evidence: Evidence) -> Outcome:
    timing = evidence.timing("comparison", pedersen("commit"))
    reason = (
        "Quoted from Costello, Hisil and Smith, for their curve and code. Ours is half of a Pedersen commitment on "
        f"libsodium's ristretto255, which has one fixed and one variable base ({timing.cycles_method})."
    )
    return Context(reason, timing.cycles.median / 2)


@rules("fn2.gpu_gap")
def gpu_gap(_claim: Question, _: Evidence) -> Outcome:
    return Context("Quoted from a comparison of mining hardware.")


@rules("t1.*.units", "t1.*.clock", "t1.*.memory", "t1.*.cores")
def device(_claim: Question, _: Evidence) -> Outcome:
    return Context("A property of the authors' device.")


@rules("t1.*.cycles")
def cycles_per_core(claim: Question, _: Evidence) -> Outcome:
    megahertz, rate = claim.integer("clock_mhz"), claim.given["rate"]
    cycles = megahertz * 1e6 / float(rate)
    slack = cycles / float(rate) * 0.5 / 10 ** len(rate.partition(".")[2])
    working = f"{megahertz} MHz/{rate}. The rate is rounded, which can move this by {slack:.2g}."
    return Recomputed(cycles, "arithmetic", working, input_rounding=slack)


@rules("t1.*.norm")
def normalised_cycles(claim: Question, _: Evidence) -> Outcome:
    cycles, threads, cores = claim.real("cycles"), claim.integer("threads"), claim.integer("cores")
    value, working = cycles * threads / cores, f"{claim.given['cycles']} x {threads}/{cores}."
    if claim.name != "t1.hd7950.field.norm":
        return Recomputed(value, "arithmetic", working)
    cause = f"One mistyped digit, {cycles + 100:.2f} for {cycles}, would give {(cycles + 100) * threads / cores:.1f}."
    return Recomputed(value, "arithmetic", working, corrected="2806.3", cause=cause)
