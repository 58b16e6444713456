"""The reference reader on files as people really save them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blackjack.notation import parse_card
from blackjack.reader import read_deck
from support import ROOT

COURSE = (ROOT / "cards.txt").read_text()
PACK = [(rank, suit) for suit in (1, 2, 3, 0) for rank in range(13, 0, -1)]


@pytest.fixture
def faces(tmp_path):
    def read(content):
        path = tmp_path / "deck.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return [(card.get_rank(), card.get_suit()) for card in read_deck(path)][::-1]

    return read


@pytest.mark.parametrize(
    "content",
    [
        COURSE,
        *(COURSE.encode(e) for e in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        *(
            COURSE.replace("\n", gap)
            for gap in ("\r\n", "\r", " \n\n ", ",", ";", "\t", " ", ",\n")
        ),
        COURSE.lower().rstrip(),
        *(f"{heading}\n{COURSE}" for heading in ("Card", "Rank,Suit", "# mine", "sep=;\ncard")),
        *(f"{title}\n\n{COURSE}" for title in ("My deck", "Autumn term 2026", "Stuff\nCard")),
        f"Jeu m\xe9lang\xe9 de Zo\xe9\n{COURSE}".encode("cp1252"),
    ],
    ids=lambda content: ascii(content[:14]),
)
def test_the_course_file_however_saved(faces, content):
    assert faces(content) == PACK


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("AS", [(1, 0)]),
        ("10s", [(10, 0)]),
        ("TC", [(10, 3)]),
        ("A\u2663\ufe0f", [(1, 3)]),
        ("AC 2C 3C", [(1, 3), (2, 3), (3, 3)]),
        ("Ace of Heart,King of Heart", [(1, 1), (13, 1)]),
        ("2 H", [(2, 1)]),
        ('"9","Clubs"', [(9, 3)]),
        ("Spades;Queen", [(12, 0)]),
        ("The Two of Clubs", [(2, 3)]),
        ("2_of_clubs", [(2, 3)]),
        ("S A 11", [(1, 0)]),
        ("2, Clubs, 2", [(2, 3)]),
        ('"ace of spades",13', [(1, 0)]),
        ("Rank,Suit", []),
        ("", []),
    ],
)
def test_other_layouts(faces, line, expected):
    assert faces(line) == expected


@pytest.mark.parametrize(
    "typo", ["HX", "H1", "H11", "ZZ", "Kng of Hearts", "Ace of Hearst", "Kign of Herts", "HK HX"]
)
@pytest.mark.parametrize("above", ["", "Rank,Suit\n\n"])
def test_a_mistyped_card_is_never_a_title(faces, typo, above):
    with pytest.raises(ValueError, match=f"line {1 + above.count(chr(10))}: .* is not a card"):
        faces(f"{above}{typo}\n{COURSE}")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("HK\nRed Joker\n", "line 2: .*jokers"),
        ("Joker\nHK\n", "line 1: .*jokers"),
        ("1,1\n2,1\n", "line 1: .*numbers alone"),
        ("just some words", "line 1"),
        ("HK\n" * 400_000, "over 1 MB"),
    ],
    ids=lambda value: value[:12],
)
def test_refusals_name_the_cause(faces, content, cause):
    with pytest.raises(ValueError, match=cause):
        faces(content)


@given(st.text("AKT10 2shdc,of\u2663", max_size=8))
def test_any_text_is_a_real_card_or_a_value_error(text):
    try:
        assert parse_card(text) in PACK
    except ValueError as error:
        assert "is not a card" in str(error)
