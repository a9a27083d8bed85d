import pytest
from hypothesis import given
from hypothesis import strategies as st

from oldbytes import InvalidValueError
from oldbytes.games.reallive._text import strings
from oldbytes.games.reallive._transforms import Transform, characters


@pytest.mark.parametrize(
    ("transform", "text", "code"),
    [
        (Transform.NONE, "表ｱ", "955c b1"),
        (Transform.WESTERN, "éÿ€À“【", "ca 89c0 8980 a1 8993 8179"),
        (Transform.CHINESE, "中文「『（", "98ac 929c 8175 8177 8169"),
        (Transform.KOREAN, "한국똠「", "e633 9cfe 88bf 8175"),
    ],
)
def test_known_codes(transform, text, code):
    assert transform.encode(text) == bytes.fromhex(code)
    assert transform.decode(bytes.fromhex(code)) == text


def test_characters_that_the_brackets_displace():
    assert Transform.CHINESE.encode(bytes.fromhex("bba2dda2b5a2").decode("cp936")).hex() == "815382528253"
    assert Transform.CHINESE.unencodable("『饥") == ["饥"]
    assert Transform.KOREAN.encode(bytes.fromhex("81c181c381b5").decode("cp949")).hex() == "ea40ea41ea42"


@pytest.mark.parametrize("transform", [Transform.CHINESE, Transform.WESTERN, Transform.KOREAN])
def test_no_two_characters_share_a_code(transform):
    everything = "".join(map(chr, [*range(0x80, 0xD800), *range(0xF900, 0xFFF0)]))
    missing = set(transform.unencodable(everything))
    text = "".join(character for character in everything if character not in missing)
    assert len(text) > 300
    assert len(characters(transform.encode(text))) == len(text)
    assert transform.decode(transform.encode(text)) == text


@given(st.sampled_from(Transform), st.binary(max_size=30))
def test_any_bytes_survive_exact_decoding(transform, raw):
    assert transform.encode(transform.decode_exact(raw)) == raw


def test_a_duplicate_code_is_readable_and_still_survives():
    assert Transform.NONE.decode(b"\xfb\xfc") == "髙"
    assert Transform.NONE.decode_exact(b"\xfb\xfc") == "\udcfb\udcfc"


def test_a_refusal_names_the_transform_that_would_do():
    with pytest.raises(
        InvalidValueError, match=r"'ñ' \(U\+00F1\) cannot be written in cp932; the transform western"
    ):
        Transform.NONE.encode("señor")
    assert Transform.WESTERN.unencodable("łódź łąka") == ["ł", "ź", "ą"]


@pytest.mark.parametrize(
    ("text", "advice"),
    [("ñ", "--transform western"), ("한", "--transform korean"), ("ł", "text init --font")],
)
def test_the_advice_for_a_missing_letter_suits_its_alphabet(text, advice):
    with pytest.raises(InvalidValueError, match=advice):
        strings.encode(text, Transform.NONE)
