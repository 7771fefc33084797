import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from noisebench import catalog
from noisebench.cli.workflow import profile_folder
from noisebench.errors import InputError
from noisebench.parameters import parse_integer, parse_real, parse_words
from noisebench.records import Timings
from noisebench.request import Request


@pytest.mark.parametrize("written", ["2^64", "2**64", "18446744073709551616", " 2 ^ 64 ", 2**64])
def test_integers_are_exact(written):
    assert parse_integer(written) == 18446744073709551616


@pytest.mark.parametrize("written", ["1.8446744073709552e19", "0.5", "4,096", "4.000", "9^9^9", "2^99999", "", True])
def test_what_is_not_an_exact_integer_is_refused(written):
    with pytest.raises(ValueError):
        parse_integer(written)


def test_other_spellings():
    assert parse_integer("4096.0") == parse_integer("4.096e3") == parse_integer("4_096") == 4096
    assert parse_real("1/8") == parse_real("2^-3") == parse_real(".125") == 0.125
    firekite = catalog.manifest("Firekite")
    assert firekite.parameters(parse_words(["N=2^12", "Matrix=RING"])) == firekite.parameters()
    assert firekite.parameters({"set": "80-n1024"}).values() == {"m": 216, "n": 1024, "k": 16, "matrix": "ring"}


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.from_regex(r"(m|n|k|matrix|set|.?)=?[-+0-9^*.e,/_ ]{0,12}", fullmatch=True), max_size=3))
def test_any_words_give_a_set_or_a_message(words):
    try:
        p = catalog.manifest("firekite").parameters(parse_words(words))
    except InputError as error:
        assert str(error)
    else:
        assert p.output_bits > 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_request_as_people_save_it(tmp_path, encoding):
    (tmp_path / "in.json").write_text('{\r\n "Key ": "0xAB cd:EF",\r\n "ROUNDS": "2^4"}', encoding=encoding)
    request = Request.read(tmp_path / "in.json")
    assert (request.hex("key", 3), request.integer("rounds", 0, 99)) == (b"\xab\xcd\xef", 16)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"key": "00",\n oops}', "line 2"),
        ("[1]", "one JSON object"),
        ("[" * 100000, "not valid JSON"),
        ('{"key": "00", "KEY": "01"}', "given twice"),
        ("{}", "field 'key': missing"),
        ('{"key": 12}', "field 'key': must be a string"),
        ('{"key": "0g"}', "'g' at position 2"),
        ('{"key": "0000"}', "must be 1 bytes, not 2"),
    ],
    ids=range(8),
)
def test_a_bad_request_names_file_and_cause(tmp_path, content, message):
    (tmp_path / "in.json").write_text(content)
    with pytest.raises(InputError, match=rf"in\.json: .*{message}"):
        Request.read(tmp_path / "in.json").hex("key", 1)


@pytest.mark.parametrize(
    ("content", "message"),
    [('{"format": 1, "exp', "damaged"), ('{"format": 99}', "newer"), ("[]", "damaged"), ("[" * 100000, "damaged")],
    ids=range(4),
)
def test_a_damaged_or_newer_record_is_refused(tmp_path, content, message):
    (tmp_path / "t.json").write_text(content)
    with pytest.raises(InputError, match=message):
        Timings.load(tmp_path / "t.json")


@pytest.mark.parametrize(("content", "message"), [("", "must hold"), ("- a", "must hold"), ("a: [", "not valid YAML")])
def test_a_bad_profile_is_refused(tmp_path, content, message):
    (tmp_path / "config.yaml").write_text(content)
    with pytest.raises(InputError, match=rf"config\.yaml: {message}"):
        profile_folder(str(tmp_path))
