import re
from collections import Counter

import pytest
from harness import CHECKOUT, driver, verdicts_without_timings

from noisebench import catalog
from noisebench.cases import choose
from noisebench.claims import read_claims
from noisebench.evidence import Evidence
from noisebench.measure import measure
from noisebench.paper.kyber import shares
from noisebench.paper.kyber.shares import PAPER_PARTS, STAGES, Profile
from noisebench.verify import verify

PAPER = catalog.paper("kyber")


def test_verdicts_without_timings():
    verdicts = verdicts_without_timings("kyber")
    assert Counter(one.verdict for one in verdicts.values()) == {"reproduced": 4, "context": 27, "skipped": 6}
    assert verdicts["kyber.amdahl"].ours == "42.9"


@pytest.mark.parametrize(("printed", "verdict"), [("105.461", "reproduced"), ("105.464", "differs")])
def test_rounded_terms_excuse_one_digit_only(printed, verdict):
    claim = read_claims(PAPER.claims_file)["kyber.f4.ntt_sum"].model_copy(update={"value": printed})
    assert PAPER.study.rules.verdict(claim, Evidence({}, {}, {})).verdict == verdict


def test_shares_weigh_each_operation_by_its_time():
    keygen = {"keygen;poly_ntt": 10, "keygen;poly_ntt;montgomery_reduce": 30, "keygen": 60}
    profile = Profile([1, 3], [keygen, {"encaps;poly_dot;montgomery_reduce": 5, "encaps;sample_noise;keccak_f1600": 5}])
    assert [profile.share(part).median for part in PAPER_PARTS.values()] == [37.5, 10, 45]
    assert profile.share(PAPER_PARTS["ntt"], but=PAPER_PARTS["montgomery"]).median == 2.5
    assert [share.median for share in profile.stages().values()] == [37.5, 0, 10, 0, 37.5, 0, 15]


def test_the_parts_name_functions_that_exist():
    folders = [CHECKOUT / "impls" / name for name in ("kyber", "common")]
    source = "".join(path.read_text() for folder in folders for path in folder.rglob("*.[ch]"))
    named = set().union(*PAPER_PARTS.values(), *STAGES.values(), shares.SAMPLING_AND_HASHING)
    assert named <= set(re.findall(r"(\w+)\(", source))


def test_a_real_profile_finds_every_part():
    experiment = next(iter(PAPER.study.experiments("quick"))).model_copy(update={"rounds": 7, "profile_samples": 1000})
    choices = [choose(one) for one in experiment.cases]
    timings = measure(driver(), experiment, choices, verify(driver(), choices))
    evidence = Evidence({"profile": timings}, {}, read_claims(PAPER.claims_file))
    for impl in {choice.recipe.impl for choice in choices if choice.case.scheme == "kyber"}:
        profile = Profile.of(evidence, impl)
        assert all(profile.share(part).median > 0 for part in [*PAPER_PARTS.values(), *STAGES.values()])
        assert sum(share.median for share in profile.stages().values()) == pytest.approx(100, abs=1)
    judged = [PAPER.study.rules.verdict(claim, evidence) for claim in evidence.claims.values()]
    assert sum(verdict.basis == "measured" for verdict in judged) == 3
    assert {"profile", "figure2", "amdahl"} <= {getattr(one, "name", "") for one in PAPER.study.exhibits(evidence, {})}
