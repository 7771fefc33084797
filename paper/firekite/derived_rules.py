"""Rules for the claims that follow from formulas, and for those that we do not judge."""

from noisebench.claims import Question
from noisebench.estimators.firekite import levieil_fouque
from noisebench.evidence import Evidence
from noisebench.impls.firekite.model import decode_noise
from noisebench.impls.firekite.parameters import FirekiteParameters
from noisebench.outcomes import Context, Outcome, Recomputed
from noisebench.study import Rules

rules = Rules()


@rules("t[12].*.b")
def key_size(claim: Question, _: Evidence) -> Outcome:
    p = FirekiteParameters.read(claim.given)
    working = f"The least b > {p.n} with (X^b - 1)/(X - 1) irreducible: a prime with 2 as a primitive root."
    return Recomputed(p.b, "paper-formula", working)


@rules("t[12].*.alpha")
def output_fraction(claim: Question, _: Evidence) -> Outcome:
    p = FirekiteParameters.read(claim.given)
    return Recomputed(p.alpha, "paper-formula", f"(n - m - k log n)/n = {p.output_bits}/{p.n}.")


@rules("t[12].*.r")
def warm_up(claim: Question, _: Evidence) -> Outcome:
    p = FirekiteParameters.read(claim.given)
    working = f"1 + ceil(2n/(k log m)) = 1 + ceil({2 * p.n}/({p.k} log {p.m}))."
    return Recomputed(p.warm_up_rounds, "paper-formula", working)


@rules("t[12].*.sec", "s5_2.fpga.sec")
def security_level(claim: Question, _: Evidence) -> Outcome:
    p = FirekiteParameters.read(claim.given)
    bits, blocks = levieil_fouque.security(p.m, p.n, p.k)
    working = (
        f"log(w 2^w log(Q)/2 + w Q), least at a = {blocks} blocks of w = {p.m // blocks} bits, with Q = 4 z^2 "
        f"(1 - 2 tau)^(-(m/2 + 1) 2^a), tau = {levieil_fouque.noise_rate(p.n, p.k):.5f} and z the normal quantile of "
        "ln(3/2)/2^w."
    )
    return Recomputed(bits, "fitted", working)


@rules("s3_2.example")
def noise_example(claim: Question, _: Evidence) -> Outcome:
    n, code = claim.integer("n"), claim.given["c_e"].replace("|", "")
    noise = decode_noise(code, n.bit_length() - 1)
    return Recomputed(f"0b{noise:0{n}b}", "paper-formula", "Decoded by the model that checks our implementations.")


@rules("s4_1.weight_bound")
def weight_bound(_claim: Question, _: Evidence) -> Outcome:
    extremes = [(2**log_n, 2 ** (log_n - 1) - 1) for log_n in range(2, 31)]  # the bound falls as k grows
    bound = min(n / (n + k - 1) for n, k in extremes)
    exact = min(n * levieil_fouque.noise_rate(n, k) / k for n, k in extremes)
    working = f"Equation 3 over k, n/(n + k - 1), at its least for k < n/2. Equation 1 itself stays above {exact:.3f}."
    return Recomputed(bound, "paper-formula", working)


@rules("s5_1.speedup4")
def four_thread_speed_up(_: Question, evidence: Evidence) -> Outcome:
    one, four = (evidence.published(f"firekite.t3.n65536.t{threads}") for threads in (1, 4))
    return Recomputed(four / one, "arithmetic", f"{four:g}/{one:g} MB/s, from the paper's Table 3.")


@rules("s6.lpnc.m")
def lpn_c(_claim: Question, _: Evidence) -> Outcome:
    return Context("A parameter of another cipher, LPN-C, which the paper cites and does not derive.")


@rules("s5_1.loc")
def program_size(_claim: Question, _: Evidence) -> Outcome:
    return Context("The size of the authors' program, which is not public.")


@rules("s5_2.dev_*")
def device_size(_claim: Question, _: Evidence) -> Outcome:
    return Context("The size of the authors' device.")
