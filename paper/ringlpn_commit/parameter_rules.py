"""Rules for the parameters and their security (Sections 3 and 4)."""

import math
from collections.abc import Iterator, Mapping

from noisebench import catalog
from noisebench.claims import Claim, Question
from noisebench.evidence import Evidence
from noisebench.impls.ringlpn_commit import bounds
from noisebench.impls.ringlpn_commit.parameters import CommitmentParameters
from noisebench.outcomes import Context, Outcome, Recomputed, Underspecified
from noisebench.study import Level, Rules

from . import covering_attack, formulas
from .covering_attack import Attack
from .experiments import SCHEME

WANTED_LOG2_COST = 130  # what Section 4 chooses beta for

rules = Rules()


def parameters(claim: Question | None = None, **others: int) -> CommitmentParameters:
    """The recommended set, with whatever a claim says of n, beta and lambda."""
    named = {name: value for name, value in claim.given.items() if name in ("n", "beta", "lambda")} if claim else {}
    return CommitmentParameters.read(catalog.manifest(SCHEME).main_set | named | others)


def levels(claims: Mapping[str, Claim]) -> Iterator[Level]:
    for claim in (claims["ringlpn_commit.s1.security"], claims["ringlpn_commit.s4.target"]):
        yield Level(SCHEME, {}, float(claim.value), claim.where)


def _printed_attack(claim: Question) -> tuple[int, float, Attack]:
    n, t, b, a, w0, rank, w1, covered = map(claim.integer, ("n", "t", "b", "a", "w0", "l", "w1", "n2"))
    return n, claim.real("tau"), Attack(t, b, a, n - t * b - covered, w0, rank, w1)


def _printed_attack_cost(claim: Question) -> float:
    return float(covering_attack.log2_cost(*_printed_attack(claim), queries=2 ** claim.real("log2q")))


@rules("s4.tau")
def noise_rate(claim: Question, _: Evidence) -> Outcome:
    p = parameters(claim)
    working = (
        f"D = {p.distance} is the largest for which the proof of Lemma 2 gives 2^-{p.security}. So tau* = D/2N = "
        f"{p.tau_star:.6f} and D' = {p.max_weight}, and Equation 1 takes {p.tau_star - p.exact_tau:.7f} from tau*."
    )
    return Recomputed(p.exact_tau, "paper-formula", working)


@rules("s4.binding")
def binding(claim: Question, _: Evidence) -> Outcome:
    p = parameters(claim)
    distance = 2 * p.max_weight + 1
    bound, true_radius = (bounds.lemma2_log2(p.n, p.length, d) for d in (distance, distance + 1))
    working = f"The exponent -N (1 - H((D - 2)/N)) + 2n + 1 at N = {p.length} and Theorem 1's D = 2D' + 1 = {distance}."
    cause = (
        f"tau was set for D = {p.distance}. The proof also takes a ball of radius D - 2 where it needs D - 1, which "
        f"would give {true_radius:.1f}. Neither does harm: the exact union bound is 2^{p.binding_log2:.1f}."
    )
    return Recomputed(bound, "paper-formula", working, "at_most", corrected="-39.1", cause=cause)


@rules("s4.attack")
def attack_cost(claim: Question, _: Evidence) -> Outcome:
    working = "Equation 3 at the printed parameters, with n' = n - t b, and the paper's c read as w1."
    return Recomputed(_printed_attack_cost(claim), "paper-formula", working, "floor")


@rules("s1.security")
def headline_security(_: Question, evidence: Evidence) -> Outcome:
    cost = _printed_attack_cost(evidence.claims["ringlpn_commit.s4.attack"].question())
    working = "The introduction refers to Section 4, and this is Equation 3 at that section's parameters."
    cause = "We found no calculation in the paper that gives the printed figure."
    return Recomputed(cost, "paper-formula", working, "floor", corrected="131.1", cause=cause)


@rules("s4.queries")
def queries(claim: Question, _: Evidence) -> Outcome:
    n, tau, attack = _printed_attack(claim)
    radius = covering_attack.covering_radius(attack.covered(n), attack.rank)
    working = (
        f"The least q with q - t 2^b > 1/(eps^(2^(t+1)) eps'^(2 w1)), at a covering radius of {radius}. The printed q "
        "need only be as large."
    )
    return Recomputed(math.log2(covering_attack.least_queries(n, tau, attack)), "paper-formula", working, "at_most")


@rules("s4.tpre")
def precomputation(claim: Question, _: Evidence) -> Outcome:
    n, a = claim.integer("n"), claim.integer("a")
    working = (
        f"a (3 2^s - 4)(2n - a s - s)/2, with the whole number s = {math.ceil(n / a)}. The paper's simpler form, with "
        f"s = n/a, gives {n / a + math.log2(1.5 * (a - 1) * n):.1f}."
    )
    return Recomputed(math.log2(covering_attack.precomputation(n, a)), "paper-formula", working)


@rules("s4.target")
def least_attack_cost(claim: Question, evidence: Evidence) -> Outcome:
    p = parameters(claim)
    found = evidence.computed("attacks")[str(p.beta)]
    attack = Attack(**found["attack"])
    working = (
        f"Equation 3 at q = 2^{found['log2_queries']:.1f}, a = {attack.a}, t = {attack.t}, b = {attack.b}, "
        f"w0 = {attack.w0}, w1 = {attack.w1}, l = {attack.rank} and n'' = {attack.covered(p.n)}, from a local search."
    )
    cause = (
        "The paper offers its parameters only as the best that it found, and notes that Equation 3 favours the "
        f"attacker. A commitment gives {p.length} samples, so this is no break."
    )
    return Recomputed(found["log2_cost"], "paper-formula", working, "at_least", corrected="128.8", cause=cause)


@rules("s4.beta")
def least_beta(_: Question, evidence: Evidence) -> Outcome:
    enough = [int(beta) for beta, one in evidence.computed("attacks").items() if one["log2_cost"] >= WANTED_LOG2_COST]
    reason = (
        "It depends on the paper's search over the attack's parameters, which is not described. Ours is the least beta "
        f"for which our own search of Equation 3 finds nothing below 2^{WANTED_LOG2_COST}."
    )
    return Underspecified(reason, min(enough))


@rules("s3.lemma1")
def least_length(claim: Question, _: Evidence) -> Outcome:
    given = claim.integer("n"), claim.real("tau"), claim.integer("lambda")
    working = "The N that solves N = 2n/(1 - 2 tau*), with tau* from Equation 1."
    cause = (
        f"The printed form, which gives {formulas.lemma1_as_printed(*given):.1f}, comes from the negative root for "
        "sqrt(N): both of its minus signs should be plus."
    )
    return Recomputed(formulas.lemma1_least_length(*given), "paper-formula", working, corrected="3331.4", cause=cause)


@rules("s3.min_blocks")
def least_blocks(claim: Question, _: Evidence) -> Outcome:
    p = parameters(claim)
    length = formulas.lemma1_least_length(p.n, 0, p.security)
    working = f"Even as tau goes to 0, the corrected Lemma 1 needs N = {length:.0f} at n = {p.n}, which is above 2n."
    return Recomputed(math.ceil(length / p.n), "paper-formula", working)


@rules("s1.pke_degree")
def encryption_degree(_claim: Question, _: Evidence) -> Outcome:
    return Context("Quoted from Damgard and Park, for an encryption scheme that is not the paper's subject.")
