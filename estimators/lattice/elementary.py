"""Attacks without lattice reduction. Time is in operations modulo q."""

import math

from noisebench.estimators.logarithms import log2_choose, log2_sum

from .instance import Inapplicable, Instance, Plan

MAX_DEGREE = 64  # of the equations that are linearised


def _log2_matrix(instance: Instance, log2_side: float) -> float:
    return 2 * log2_side + math.log2(instance.log2_q)


def _unknowns(instance: Instance) -> tuple[float, int]:
    """Any n coefficients of (s, e) fix the rest. For the easiest n: log2 of the guesses, and how many are errors."""
    secret, error = instance.secret.guessing_entropy, instance.error.guessing_entropy
    errors = min(instance.m, instance.n) if error < secret else 0
    return errors * error + (instance.n - errors) * secret, errors


def _log2_preparation(instance: Instance, errors: int) -> float:
    """The elimination that puts errors in the place of secret coefficients."""
    return math.log2(max(1, errors * instance.n**2))


def _samples_to_check(instance: Instance, log2_candidates: float) -> int:
    """Enough to leave one candidate."""
    return math.ceil(min(instance.m, (log2_candidates + 1) / instance.information))


def guessing(instance: Instance) -> Plan:
    guesses, errors = _unknowns(instance)
    checks = _samples_to_check(instance, guesses)
    # A wrong guess fails after 1/information samples on average, each a product of length n.
    each = math.log2(instance.n * max(1, 1 / instance.information))
    time = log2_sum(guesses + each, _log2_preparation(instance, errors))
    samples = min(instance.m, errors + checks)
    return Plan(time, math.log2(samples * instance.n * instance.log2_q), samples, {"log2_guesses": round(guesses, 1)})


def meet_in_the_middle(instance: Instance) -> Plan:
    """Lists each half of the unknowns, and matches the halves on the top bits of some samples."""
    guesses, errors = _unknowns(instance)
    # An error moves a value across one of the two boundaries with probability at most 2 sigma / q.
    widest = instance.error.log2_sigma if errors < instance.m else instance.secret.log2_sigma
    if widest + 1 - instance.log2_q >= -1:
        raise Inapplicable("The noise is so wide that the top bit of a sample says nothing.")
    half = guesses / 2
    spare = instance.m - errors if errors < instance.m else errors  # with every error guessed, s is what is matched
    matched = min(spare, math.ceil(half))
    repeats = -matched * math.log2(1 - 2 ** (widest + 1 - instance.log2_q))
    search = repeats + max(half + 1, guesses - matched) + math.log2(instance.n)
    time = log2_sum(search, _log2_preparation(instance, errors))
    samples = min(instance.m, errors + max(matched, _samples_to_check(instance, guesses)))
    memory = half + math.log2(instance.n * instance.log2_q)
    return Plan(time, memory, samples, {"log2_list": round(half, 1)})


def linear_algebra(instance: Instance) -> Plan:
    """Takes n samples, supposes that each has the likeliest error, and solves: Prange's decoder."""
    n = instance.n
    m = min(instance.m, n if instance.is_exact else 2**32)  # more would change nothing, and would defeat lgamma
    noisy = 0 if instance.is_exact else round(m * (1 - 2**instance.error.log2_peak))
    if m - noisy < n:
        raise Inapplicable(f"It needs {n} samples with the same error, and about {m - noisy} exist.")
    tries = log2_choose(m, n) - log2_choose(m - noisy, n)
    samples = min(m, math.ceil(n * 2 ** min(tries, 32)))
    return Plan(
        tries + 3 * math.log2(n), _log2_matrix(instance, math.log2(n)), samples, {"log2_tries": round(tries, 1)}
    )


def linearisation(instance: Instance) -> Plan:
    """An error with B values makes each sample an equation of degree B in s. Every monomial becomes an unknown."""
    degree = instance.error.values
    if degree is None or degree > MAX_DEGREE:
        raise Inapplicable(f"The error has more than {MAX_DEGREE} values.")
    if math.factorial(degree) % instance.q == 0:
        raise Inapplicable(f"A product of {degree} consecutive integers is always 0 modulo q.")
    monomials = math.comb(instance.n + degree, degree) - 1
    side = math.log2(monomials)
    if monomials > instance.m:
        raise Inapplicable(f"It needs 2^{side:.1f} samples, more than exist.")
    return Plan(3 * side, _log2_matrix(instance, side), monomials, {"degree": degree})
