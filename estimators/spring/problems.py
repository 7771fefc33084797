"""The problems that the SPRING variants rest on. docs/spring-attacks.md derives each cost."""

import math
from typing import Literal

from noisebench.estimators.cost import Cost, Problem
from noisebench.estimators.logarithms import log2_sum
from noisebench.impls.spring.parameters import N, Q, Rounding
from noisebench.options import CostModel

from . import formulas
from .rounding import symbols_to_distinguish

PAPER = "Bouillaguet, Delaplace, Fouque and Kirchner, the SPRING-RS paper"
OPERATIONS = "operations"
UNCONVERTED = "An operation is counted as one bit operation, which favours the attacker."
BCH_DISTANCE = 22
LEAST_LEAKING_BITS = 12  # Section 3.4


def _cost(name: str, source: str, assumptions: str, **figures: object) -> Cost:
    fields = {"name": name, "source": source, "unit": OPERATIONS, "cost_model": "operation count"}
    return Cost.model_validate(fields | {"assumptions": f"{assumptions} {UNCONVERTED}"} | figures)


class SubsetProduct(Problem):
    """Telling rounded subset products of secret units from random, with all 2^k blocks to hand."""

    variant: Literal["rs", "bch", "crt"]
    k: int
    p: int = 2
    rounding: Rounding = "top-bits"
    key_bits: int | None = None  # of a short key

    def _guesses(self) -> list[Cost]:
        costs = []
        if self.key_bits:
            costs.append(_cost("key_search", "generic", "Every short key is tried.", log2_time=self.key_bits))
        if self.k >= 2:
            shown = {"rs": N * math.log2(self.p), "bch": N / 2, "crt": 0}[self.variant]  # of the product mod 257
            hidden = N * math.log2(Q - 1) - shown
            how = "Guesses the hidden bits of two blocks on each side of P(00)/P(01) = P(10)/P(11), and matches them."
            costs.append(_cost("meet_in_the_middle", "generic", how, log2_time=2 * hidden, log2_memory=2 * hidden))
        return costs

    def _collision(self) -> list[Cost]:
        if self.k < 3:
            return []
        differences, units = math.log2((3 ** (self.k - 2) - 1) // 2), N * math.log2(Q - 1)
        how = (
            f"Time over advantage: 2^{self.k - 1} blocks, for an advantage of at most 2^{differences - units:.1f}. A "
            "collision depends only on the difference of two inputs, so that is less than the paper's count of pairs."
        )
        blocks = self.k - 1
        return [
            _cost("state_collision", f"{PAPER}, 3.1", how, log2_time=blocks + units - differences, log2_samples=blocks)
        ]

    def _bias(self) -> Cost:
        """The bias is the same under every key, so a short input is no defence."""
        if self.variant == "bch":
            how = (
                "Time over advantage, on one block: the sum of output bits that a lightest codeword selects is "
                f"257^-{BCH_DISTANCE}/2 from uniform. A constant advantage takes 257^{2 * BCH_DISTANCE} blocks."
            )
            return _cost("output_bias", f"{PAPER}, 1.1", how, log2_time=BCH_DISTANCE * math.log2(Q) + 1, log2_samples=0)
        if (symbols := symbols_to_distinguish(self.p, self.rounding)) == math.inf:
            return _cost("output_bias", f"{PAPER}, 2.1", "The symbols are exactly uniform.", status="inapplicable")
        how = (
            f"The symbols of the {self.rounding} rounding are not uniform: Wald's test, with an error of 2^-20, on the "
            "output of one key or of several."
        )
        return _cost("output_bias", f"{PAPER}, 1.1", how, log2_time=math.log2(symbols), log2_samples=math.log2(symbols))

    def _correlation(self) -> Cost:
        """Appendix A, at the best kappa. Where the input is too short for 2^(kappa/2) rows, the advantage falls."""
        options = []
        for kappa in (8, 16, 32, 64, 128):
            columns = round(formulas.correlation_length(kappa))
            if self.k > columns:
                rows = min(kappa // 2, kappa.bit_length() - 1 + self.k - columns)
                options.append((formulas.strassen_gram_cost(rows, columns) + kappa - 2 * rows, kappa, rows, columns))
        if not options:
            return _cost("correlation", f"{PAPER}, Appendix A", "The input is too short.", status="inapplicable")
        time, kappa, rows, columns = min(options)
        how = (
            "Time over advantage, with Strassen's multiplication. The appendix also has a lower figure from an "
            "asymptotic exponent, whose constant is unknown."
        )
        figures = {"log2_memory": rows + columns, "log2_samples": rows + columns - math.log2(kappa)}
        return _cost("correlation", f"{PAPER}, Appendix A", how, log2_time=time, details={"kappa": kappa}, **figures)

    def _with_help(self) -> list[Cost]:
        how = "The lattice points that must be enumerated, by the Gaussian heuristic."
        points = formulas.best_lattice_attack(Q / self.p)[0]
        costs = [_cost("sparse_input_lattice", f"{PAPER}, 3.2", how, log2_time=points, conditional="a, the first unit")]
        if self.k >= LEAST_LEAKING_BITS:
            unknowns = formulas.unknowns(LEAST_LEAKING_BITS)
            degree = formulas.degree_of_regularity(
                sum(formulas.leaked_equations(LEAST_LEAKING_BITS).values()), unknowns
            )
            how = "The smallest overdetermined system, as if it were quadratic and semi-regular, with exponent 2."
            time, needs = 2 * math.log2(math.comb(unknowns + degree, degree)), "which coefficients were rejected"
            costs.append(_cost("groebner", f"{PAPER}, 3.4", how, log2_time=time, conditional=needs))
        return costs

    def costs(self, model: CostModel) -> list[Cost]:
        own = [self._correlation()] if self.variant == "crt" else [self._bias()]
        return self._guesses() + self._collision() + own + (self._with_help() if self.variant == "rs" else [])

    def remarks(self) -> list[str]:
        return ["No reduction covers these parameters, so this is only the cheapest of the few attacks that are known."]


class RoundedBkw(Problem):
    """LWR in dimension 128 mod 257 with a uniform secret, by plain BKW."""

    p: int

    def cost(self) -> Cost:
        """Each of t steps cancels b coordinates and doubles the noise terms; a transform then finds the rest."""
        width = (Q - 1) / self.p
        log_bias = math.log2(math.sin(math.pi * width / Q) / (width * math.sin(math.pi / Q)))
        options = []
        for steps in range(1, 24):
            for block in range(1, (N - 1) // steps + 1):
                last = N - steps * block
                samples = math.log2(8 * last * math.log(Q)) - 2 ** (steps + 1) * log_bias
                tables = math.log2(steps / 2) + block * math.log2(Q)
                transform = last * math.log2(Q) + math.log2(last * math.log2(Q))
                reduction = math.log2(steps * N / 2) + log2_sum(samples, tables)
                options.append((log2_sum(reduction, transform), log2_sum(samples, tables), steps, block))
        time, samples, steps, block = min(options)
        return Cost(
            name="bkw",
            log2_time=time,
            log2_samples=samples,
            log2_memory=samples + math.log2(8 * N),
            unit="operations mod q",
            log2_bits_per_unit=3,
            cost_model="operation count",
            source="Blum, Kalai and Wasserman, with a Fourier transform as the last step",
            assumptions="Plain BKW on unlimited samples, with no coding or sieving. An operation mod q is 8 bits wide.",
            details={"steps": steps, "block": block},
        )

    def costs(self, model: CostModel) -> list[Cost]:
        return [self.cost()]
