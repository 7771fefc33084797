import pytest

from noisebench import catalog, scaffold
from noisebench.claims import read_claims
from noisebench.errors import InputError
from noisebench.evidence import Evidence
from noisebench.outcomes import Underspecified
from noisebench.plain_study import plain_study
from noisebench.study import Rules


@pytest.fixture
def claims(home):
    scaffold.write_scheme("plain", home)

    def write(*rows):
        path = catalog.paper("plain").claims_file
        path.write_text("\n".join(["id,kind,quantity,parameters,value,unit", *rows]))
        return read_claims(path)

    return write


def test_claims_are_judged_with_no_code_or_by_a_rule(claims):
    listed = claims(
        "plain.right,derived,key_bytes,n=2^9,1024,bytes",
        "plain.wrong,derived,key_bytes,n=2^9,1025,bytes",
        "plain.level,derived,security,set=small;cost_model=core-svp,80,bits",
        "plain.speed,measured,evaluate,,3,us",
        "plain.own,derived,anything,,not in text,",
    )
    rules = Rules()
    rules("own")(lambda claim, evidence: Underspecified("No figure."))
    study = plain_study("plain", rules)
    verdicts = [study.rules.verdict(claim, Evidence({}, {}, listed)).verdict for claim in listed.values()]
    assert verdicts == ["reproduced", "differs", "context", "skipped", "underspecified"]
    ((level,), (experiment,)) = study.levels(listed), study.experiments("quick")
    assert (level.parameters["n"], level.bits, level.cost_model) == (256, 80, "core-svp")
    assert experiment.cases[0].operation == "evaluate"


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("plain.a,derived,key_byte,,1,", "Did you mean key_bytes"),
        ("plain.a,derived,key_bytes,n=0,1,", "impossible parameters"),
        ("plain.a,derived,key_bytes,,many,", "must be a decimal number"),
        ("plain.a,derived,security,cost_model=coresvp,80,", "Did you mean core-svp"),
        ("plain.a,measured,evaluate,,1,MB/s", "unknown unit for evaluate"),
        ("plain.a,measured,evaluate,,0,ns", "above 0"),
        ("a,derived,key_bytes,,1,", "must start with the paper's name"),
    ],
)
def test_a_bad_claim_is_refused_with_its_file_and_id(claims, row, message):
    claims(row)
    with pytest.raises(InputError, match=rf"plain\.csv, claim .*a: .*{message}"):
        plain_study("plain")
