"""The many ways in which people write cards down. This file is given: nothing to do here."""

import codecs
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

MAX_FILE_BYTES = 1_000_000

_RANK_SPELLINGS = (
    "a ace", "2 two deuce", "3 three", "4 four", "5 five", "6 six", "7 seven", "8 eight",
    "9 nine", "10 t ten", "j jack", "q queen", "k king",
)  # fmt: skip
_SUIT_SPELLINGS = (
    "s spade spades \u2660 \u2664",
    "h heart hearts \u2665 \u2661 \u2764",
    "d diamond diamonds \u2666 \u2662",
    "c club clubs \u2663 \u2667",
)
_RANKS = {word: rank for rank, words in enumerate(_RANK_SPELLINGS, 1) for word in words.split()}
_SUITS = {word: suit for suit, words in enumerate(_SUIT_SPELLINGS) for word in words.split()}
_ONE_WORD_CARDS = {
    word: (_RANKS[rank], _SUITS[suit])
    for rank in _RANKS
    for suit in _SUITS
    if len(rank) <= 2 and len(suit) == 1
    for word in (rank + suit, suit + rank)
}

_WORD = re.compile(r"[^\s,;|_\"'\u2018\u2019\u201c\u201d]+")
_INVISIBLE = re.compile("[\ufe0e\ufe0f\ufeff\u200b\x1a]")
_POINTS = re.compile(r"\d+(\.\d+)?(/\d+)?")
_COLUMN = re.compile(r"(card|rank|suite?|value|face|name|point|pt|score|number|code)s?|sep=")
_TITLE_WORD = re.compile(r"\b(cards?|decks?|packs?|shoe|blackjack)\b")


def parse_card(text: str) -> tuple[int, int]:
    """Return (rank, suit) for text such as "H10", "AS" or "Ace of Hearts", or raise ValueError."""
    if text.lower() in _ONE_WORD_CARDS:
        return _ONE_WORD_CARDS[text.lower()]
    words = _words(text)
    cards = _split_cards(words)
    if len(cards) == 1:
        card = _card_of(cards[0])
        if card is not None:
            return card
    raise ValueError(f"{text.strip()[:60]!a} is not a card: {_cause(words)}")


def card_entries(path: str | Path) -> Iterator[tuple[int, str]]:
    """Yield (line_number, text) for each card in a file.

    Blank lines, # comments, a header row and a title are left out. A line that cannot be
    read is yielded whole, so that parse_card can say what is wrong with it.
    """
    lines = re.split(r"\r\n|\r|\n", _read_text(path))
    texts = [(number, line.partition("#")[0].strip()) for number, line in enumerate(lines, 1)]
    rows = [(number, text, words) for number, text in texts if (words := _words(text))]
    for number, text, words in rows[_heading_length([words for _, _, words in rows]) :]:
        if len(words) > 1 and len(cards := _split_cards(words)) > 1:
            yield from ((number, " ".join(card)) for card in cards)
        else:
            yield number, text


def _read_text(path: str | Path) -> str:
    with open(path, "rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise ValueError(f"{path} is over 1 MB, which is too large for a file of cards")
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32", "replace")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if data.count(0) > len(data) // 4:  # UTF-16 without its mark: every other byte is zero.
        little_endian = data[1::2].count(0) > data[::2].count(0)
        return data.decode("utf-16-le" if little_endian else "utf-16-be", "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def _words(text: str) -> list[str]:
    if text.isascii() and text.isalnum():
        return [text.lower()]
    plain = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).lower()
    words = _WORD.findall(plain)
    return [word for word in words if word not in ("the", "of")] or words


def _card_of(words: list[str]) -> tuple[int, int] | None:
    if len(words) == 1:
        return _ONE_WORD_CARDS.get(words[0])
    for rank, suit in (words, words[::-1]):
        if rank in _RANKS and suit in _SUITS:
            return _RANKS[rank], _SUITS[suit]
    return None


def _split_cards(words: list[str]) -> list[list[str]]:
    """Group a line's words card by card. Give no cards unless the whole line makes sense."""
    cards: list[list[str]] = []
    start = 0
    while start < len(words):
        card = words[start : start + (1 if words[start] in _ONE_WORD_CARDS else 2)]
        if _card_of(card) is None:
            points_column = len(cards) == 1 and _POINTS.fullmatch(" ".join(words[start:]))
            return cards if points_column else []
        cards.append(card)
        start += len(card)
    return cards


def _heading_length(rows: list[list[str]]) -> int:
    """Count the leading rows that are a title or a header."""
    for index, words in enumerate(rows[:10]):
        if _is_header(words):
            continue
        above_header = index + 1 < len(rows) and _is_header(rows[index + 1])
        if index + 1 == len(rows) or not _is_title(words, above_header):
            return index
    return len(rows) if all(map(_is_header, rows[-1:])) and len(rows) <= 10 else 0


def _is_header(words: list[str]) -> bool:
    return all(_COLUMN.fullmatch(word.strip(":")) for word in words)


def _is_title(words: list[str], above_header: bool) -> bool:
    """Tell a title from a card, even a mistyped one. In doubt it is a card, and gets an error."""
    if _split_cards(words) or (len(words) <= 2 and words[0] in _RANKS):
        return False
    if _TITLE_WORD.search(" ".join(words)):
        return True
    from difflib import get_close_matches  # Slow to import, and seldom needed.

    names = [name for name in (*_RANKS, *_SUITS, "joker") if len(name) > 2]
    if any(word in _ONE_WORD_CARDS or get_close_matches(word, names, 1, 0.7) for word in words):
        return False
    has_real_word = any(len(word) > 3 and word[:2].isalpha() for word in words)
    return has_real_word and words[0] not in _SUITS and (above_header or len(words) > 1)


def _cause(words: list[str]) -> str:
    if any("joker" in word for word in words):
        return "jokers are not used in blackjack"
    if words and all(word.isdigit() for word in words):
        return "numbers alone do not say which is the suit"
    if len(_split_cards(words)) > 1:
        return "it holds several cards"
    return "it needs a suit (H, D, C, S) and a rank (A, 2 to 10, J, Q, K)"
