"""Files as people save them, the sweeps in their cells, and the limits."""

import datetime
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from noisebench.claims import read_claims
from noisebench.errors import InputError
from noisebench.evaluate.cells import read_cell
from noisebench.evaluate.sets import read_sets
from noisebench.tabular import read_named_sets

EXPECTED = [
    ("é one", "firekite", {"m": 352, "n": 4096, "k": 64, "matrix": "ring"}),
    ("=1,5", "lpn", {"access": "free", "tau": 0.125, "k": 512, "samples": 65536}),
]
CLEAN = 'name,scheme,n,k,tau,samples\né one,firekite,4096,64,,\n"=1,5",lpn,,512,0.125,65536\n'
SEMICOLONS = "name;scheme;n;k;tau;samples\né one;firekite;4096,0;64;;\n=1,5;lpn;;512;0,125;2^16\n"
TABS = "name\tscheme\tn\tk\ttau\tsamples\né one\tFirekite\t4096.0\t 64 \t-\t\n'=1,5\tlpn\t\t512\t1/8\t2**16\n"
YAML = "- {name: é one, scheme: firekite, n: 2^12, k: 064, tau: ~}\n- name: =1,5\n  scheme: lpn\n"
YAML += "  parameters: {k: 512, tau: 12.5%, samples: 65_536}\n"
NAMED_YAML = (
    "scheme: firekite\nsets:\n  é one: &a {k: 64}\n  =1,5: {<<: *a, scheme: lpn, k: 512, tau: 2^-3, samples: 2^16}"
)


@pytest.fixture
def read(tmp_path):
    def read(content, name="sets.csv", **words):
        if isinstance(content, list):
            book = openpyxl.Workbook()
            for row in content:
                book.active.append(row)
            book.save(tmp_path / name)
        else:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_sets(tmp_path / name, words)

    return read


SAVED = {
    "clean.csv": CLEAN,
    "semicolons.csv": SEMICOLONS,
    "excel.csv": "\ufeffsep=;\r\nMy sets, by name;;\r\n;;\r\n" + SEMICOLONS.replace("\n", "\r\n;;;\r\n"),
    "header.csv": CLEAN.replace("name,scheme,n,k", " Name ,SCHEME, N,\u00a0K"),
    "old-mac.csv": CLEAN.replace("\n", "\r"),
    "tabs.tsv": TABS,
    "unicode.txt": TABS.encode("utf-16"),
    "list.yaml": YAML,
    "named.yml": NAMED_YAML,
    "book.xlsx": [
        ["My sets"],
        [],
        [None, "Name", "Scheme", "n", "k", "tau", "samples", "Notes"],
        [None, "é one", "firekite", 4096.0, 64, None, None, "try this"],
        [None, "=1,5", "lpn", None, "512", 0.125, "=2^16"],
    ],
}


@pytest.mark.parametrize("name", SAVED)
def test_every_form_gives_the_clean_files_sets(read, name):
    assert [(one.name, one.scheme, one.parameters) for one in read(SAVED[name], name)] == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "scheme,n\n", "holds no set"),
        ("a.csv", "shceme,n\nfirekite,4096", "Did you mean scheme"),
        ("a.csv", "name,shceme\na,firekite", "row 2: .*Did you mean scheme"),
        ("a.csv", "scheme,matrx\n\nfirekite,ring", "row 3: .*'matrx'. Did you mean matrix"),
        ("a.csv", "scheme\nfirkite", "Did you mean firekite"),
        ("a.csv", "scheme,n,N\nfirekite,1,2", "column N is there twice"),
        ("a.csv", 'scheme,n\nfirekite,"16,384"', "n: 16,384 is ambiguous"),
        ("a.csv", "scheme;k\nfirekite;16,32", "k: 16,32 is ambiguous"),
        ("a.csv", "scheme,k,tau\nlpn,512,0,125", "'125' stands under no column"),
        ("a.csv", 'scheme,name\nfirekite,"open\nfirekite,b', "row 2: .*quotation mark"),
        ("a.csv", "scheme,name\nfirekite,é".encode("cp1252"), "line 2: the text is not UTF-8"),
        ("a.csv", "scheme,n,q,p\nlwr,64,1.8446744073709552e19,2", "q: .*too large to be exact"),
        ("a.xlsx", [["scheme", "n", "q", "p"], ["lwr", 64, 2**64, 2]], "q: .*too large to be exact"),
        ("a.xlsx", [["scheme", "k", "tau"], ["lpn", 64, datetime.date(2026, 1, 8)]], "tau: .*a date"),
        ("a.xlsx", b"PK\x03\x04 cut short", "damaged"),
        ("a.yaml", "- {scheme: firekite, n: 1024, n: 2048}", "line 1: n is there twice"),
        ("a.yaml", "- scheme: firekite\n n: 1", "line 2: not valid YAML"),
        ("a.yaml", "[" * 100000, "nest"),
        ("a.yaml", "&a {sets: *a}", "not valid YAML"),
    ],
    ids=range(20),
)
def test_a_bad_file_gets_its_place_and_cause(read, name, content, message):
    with pytest.raises(InputError, match=rf"{name}.*{message}"):
        read(content, name)


@pytest.mark.parametrize("q", ["2^64", "2**64", "18446744073709551616"])
def test_a_large_integer_is_exact(read, q):
    assert read(f"scheme,n,q,p\nlwr,64,{q},2")[0].parameters["q"] == 2**64
    assert read_sets("lwr", {"n": "64", "q": q, "p": "2"})[0].parameters["q"] == 2**64


@pytest.mark.parametrize(
    ("text", "kind", "notation", "values"),
    [
        ("216,352", int, "words", "216 352"),
        ("[216,352]", int, "commas", "216 352"),
        ("16, 32; 2 ^ 6", int, "semicolons", "16 32 2^6"),
        ("32..60:8", int, "words", "32 40 48 56"),
        ("1 .. 5 step 2, 9", int, "commas", "1 3 5 9"),
        ("2^10..2^12", int, "words", "1024 2048 4096"),
        ("3..243:x3", int, "words", "3 9 27 81 243"),
        ("0.1..0.3:0.1", float, "words", "0.1 0.2 0.3"),
        ("0,1..0,3:0,1", float, "semicolons", "0.1 0.2 0.3"),
        ("[0,5 3,19]", float, "semicolons", "0.5 3.19"),
        ("2^-3..2^-2", float, "words", "0.125 0.25"),
        ("uniform:-2..2,ternary", str, "words", "uniform:-2..2 ternary"),
    ],
)
def test_lists_and_ranges(text, kind, notation, values):
    cell = read_cell(text, kind, notation)
    assert list(cell) == values.split() and cell.count == len(values.split())


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(
    st.text("0129.,:x^*/ -[]e", max_size=14), st.sampled_from([int, float]), st.sampled_from(["words", "semicolons"])
)
def test_any_cell_gives_values_or_a_message(text, kind, notation):
    try:
        cell = read_cell(text, kind, notation)
    except ValueError as error:
        assert str(error)
    else:
        assert cell.count > 0 and next(iter(cell))


def test_a_sweep_is_a_product_and_keeps_its_impossible_sets(read):
    sets = read('name,n,k\ns,"1024, 1000",8..9\n', scheme="firekite", m="216")
    assert [one.name for one in sets] == ["s (n=1024 k=8)", "s (n=1024 k=9)", "s (n=1000 k=8)", "s (n=1000 k=9)"]
    assert ["power of two" in one.fault for one in sets] == [False, False, True, True]
    assert sets[0].parameters["m"] == 216


def test_the_limits_on_files_and_sets(read, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="limit of 10 MB"):
        read(CLEAN + "\n" * 10**7)
    with pytest.raises(InputError, match="limit of 100,000 rows"):
        read("scheme\n" + "x\n" * 100_001)
    with pytest.raises(InputError, match=r"row 3: .*limit of 100,000 sets"):
        read("scheme,m,k\nfirekite,1..1000,1..100\nfirekite,,\n")
    with pytest.raises(InputError, match="limit of 100,000 sets"):
        read_sets("firekite", {"m": "1..2^4000:1"})
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("xl/worksheets/sheet1.xml", "<row><v>1</v></row>" * 101_000)
    with pytest.raises(InputError, match="limit of 100,000 rows"):
        read_sets(tmp_path / "packed.xlsx", {})
    monkeypatch.setattr("noisebench.evaluate.sets.MAX_SETS", 6)
    assert len(read_sets("firekite", {"m": "100..102", "k": "8,9"})) == 6


@pytest.mark.parametrize(
    "line",
    [
        "firekite n=2^19",
        "firekite n=2^18 m=4097",
        "spring-rs k=65",
        "spring-bch k=129",
        "spring-crt k=129",
        "ggm-lwr m=65535 n=129",
        "ggm-mlwr d=1024 m=13 n=5",
        "kyber k=9",
        "ml-kem eta1=17",
        "ringlpn-commit n=8193",
        "ringlpn-commit n=8192 beta=65",
        "lwe n=4097 d=256 q=3329 error=binary",
        "lwr n=1048577 q=8 p=2",
        "lwr n=8 q=3^4000 p=2",
        "lpn k=1048577 tau=0.1",
        "ring-lpn n=1048577 tau=0.1",
        "decoding n=2^41 k=8 w=8",
    ],
)
def test_every_scheme_and_problem_has_a_size_bound(line):
    subject, *words = line.split()
    with pytest.raises(InputError, match=r"limit|must be from|less than or equal"):
        read_sets(subject, dict(word.split("=") for word in words))


def test_claims_and_a_schemes_sets_come_through_the_same_reader(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("\ufeffOur sets\r\n\r\n Name ;tau;logB\r\n1,5;0,125;4\r\n", newline="")
    assert read_named_sets(path) == {"1,5": {"tau": "0.125", "logB": "4"}}
    path.write_text('Claims\nID;Kind;Parameters;Value\nx.a;Derived;"n = 2^10; tau=0,125";0,60\n')
    claim = read_claims(path)["x.a"]
    assert (claim.value, claim.integer("n"), claim.real("tau")) == ("0.60", 1024, 0.125)
    for text, message in [
        ('id,kind,parameters,value\nx.a,derived,n=1,"1,061"', "row 2, field value: 1,061 is ambiguous"),
        ("id;kind;parameters;value\nx.a;derived;n=1;1.061\nx.b;derived;n=1;0,63", "1.061 is ambiguous"),
        ("id,kind,parameters,vaule\nx.a,derived,n=1,1", "Did you mean value"),
    ]:
        path.write_text(text)
        with pytest.raises(InputError, match=message):
            read_claims(path)
