"""The many ways in which people write cards down. This file is given: nothing to do here.

A line is first cut into lower-case words, so "Ace of Hearts" becomes ["ace", "hearts"].
A card is then one word ("ah", "h10") or two (a rank and a suit, in either order).
"""

import codecs
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

MAX_FILE_BYTES = 1_000_000

_RANKS = {
    "a": 1, "2": 2, "3": 3, "4": 4, "5": 5, "6": 6, "7": 7, "8": 8, "9": 9, "10": 10, "t": 10,
    "j": 11, "q": 12, "k": 13,
    "ace": 1, "two": 2, "deuce": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7,
    "eight": 8, "nine": 9, "ten": 10, "jack": 11, "queen": 12, "king": 13,
}  # fmt: skip
_SUITS = {
    "s": 0, "spade": 0, "spades": 0, "♠": 0, "♤": 0,
    "h": 1, "heart": 1, "hearts": 1, "♥": 1, "♡": 1, "❤": 1,
    "d": 2, "diamond": 2, "diamonds": 2, "♦": 2, "♢": 2,
    "c": 3, "club": 3, "clubs": 3, "♣": 3, "♧": 3,
}  # fmt: skip
_SEPARATORS = ",;|_\"'\u2018\u2019\u201c\u201d"  # The last four are curly quotes.
_INVISIBLE = "\ufe0e\ufe0f\ufeff\u200b\x1a"  # Editors and emoji keyboards add these.
_COLUMN_NAMES = (
    "card", "rank", "suit", "suite", "value", "face", "name", "point", "pt", "score", "number",
    "code", "sep=",
)  # fmt: skip
_TITLE_WORDS = ("card", "deck", "pack", "shoe", "blackjack")
_MOST_HEADING_LINES = 10


def parse_card(text: str) -> tuple[int, int]:
    """Return (rank, suit) for text such as "H10", "AS" or "Ace of Hearts", or raise ValueError."""
    card = _one_word_card(text.lower())
    if card is not None:
        return card
    words = _words(text)
    groups = _group_by_card(words)
    card = _card_of(groups[0]) if len(groups) == 1 else None
    if card is None:
        raise ValueError(f"{text.strip()[:60]!a} is not a card: {_what_is_wrong(words)}")
    return card


def card_entries(path: str | Path) -> Iterator[tuple[int, str]]:
    """Yield (line_number, text) for each card in a file.

    Blank lines, # comments, a header row and a title are left out. A line that cannot be
    read is yielded whole, so that parse_card can say what is wrong with it.
    """
    lines = _read_text(path).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    texts = [line.partition("#")[0].strip() for line in lines]
    rows = [_words(text) for text in texts]
    filled = [index for index, words in enumerate(rows) if words]
    headings = _count_headings([rows[index] for index in filled])
    for index in filled[headings:]:
        groups = _group_by_card(rows[index]) if len(rows[index]) > 1 else []
        if len(groups) > 1:
            for group in groups:
                yield index + 1, " ".join(group)
        else:
            yield index + 1, texts[index]


def _read_text(path: str | Path) -> str:
    with open(path, "rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise ValueError(f"{path} is over 1 MB, which is too large for a file of cards")
    # Some encodings start the file with a "byte order mark" that names them.
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32", "replace")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if data.count(0) > len(data) // 4:  # UTF-16 without its mark: every other byte is zero.
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", "replace")
    try:
        return data.decode("utf-8").removeprefix("\ufeff")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def _words(text: str) -> list[str]:
    if text.isascii() and text.isalnum():
        return [text.lower()]
    for character in _INVISIBLE:
        text = text.replace(character, "")
    text = unicodedata.normalize("NFKC", text).lower()  # Wide letters become ordinary ones.
    for character in _SEPARATORS:
        text = text.replace(character, " ")
    words = text.split()
    return [word for word in words if word not in ("the", "of")] or words


def _one_word_card(word: str) -> tuple[int, int] | None:
    """The suit is the first or the last character, and the rest is a short rank."""
    if len(word) not in (2, 3):
        return None
    return _rank_and_suit(word[1:], word[0]) or _rank_and_suit(word[:-1], word[-1])


def _rank_and_suit(rank: str, suit: str) -> tuple[int, int] | None:
    if rank in _RANKS and suit in _SUITS:
        return _RANKS[rank], _SUITS[suit]
    return None


def _card_of(group: list[str]) -> tuple[int, int] | None:
    if len(group) == 1:
        return _one_word_card(group[0])
    first, second = group
    return _rank_and_suit(first, second) or _rank_and_suit(second, first)


def _group_by_card(words: list[str]) -> list[list[str]]:
    """Give each card's words as a group, or no groups unless the whole line makes sense."""
    groups: list[list[str]] = []
    start = 0
    while start < len(words):
        size = 1 if _one_word_card(words[start]) else 2
        group = words[start : start + size]
        if _card_of(group) is None:
            is_last_word = start == len(words) - 1
            return groups if len(groups) == 1 and is_last_word and _is_points(words[-1]) else []
        groups.append(group)
        start += size
    return groups


def _is_points(word: str) -> bool:
    """A number such as 10, 0.5 or 1/11."""
    return word.replace(".", "", 1).replace("/", "", 1).isdecimal()


def _count_headings(rows: list[list[str]]) -> int:
    """Count the first rows that are a title or a header. A title must have a row below it."""
    for index, words in enumerate(rows[:_MOST_HEADING_LINES]):
        if _group_by_card(words):
            return index
        if _is_header(words):
            continue
        if index + 1 == len(rows) or not _is_title(words, _is_header(rows[index + 1])):
            return index
    return len(rows) if len(rows) <= _MOST_HEADING_LINES else 0


def _is_header(words: list[str]) -> bool:
    return all(word.strip(":").removesuffix("s") in _COLUMN_NAMES for word in words)


def _is_title(words: list[str], is_above_header: bool) -> bool:
    """Tell a title from a mistyped card. In doubt it is a card, and gets an error."""
    if len(words) <= 2 and words[0] in _RANKS:
        return False
    for word in re.findall(r"\w+", " ".join(words)):
        if word.removesuffix("s") in _TITLE_WORDS:
            return True
    if words[0] in _SUITS or any(_looks_like_part_of_a_card(word) for word in words):
        return False
    has_real_word = any(len(word) > 3 and word[:2].isalpha() for word in words)
    return has_real_word and (is_above_header or len(words) > 1)


def _looks_like_part_of_a_card(word: str) -> bool:
    from difflib import get_close_matches  # Slow to import, and seldom needed.

    names = [name for name in (*_RANKS, *_SUITS, "joker") if len(name) > 2]
    return bool(_one_word_card(word) or get_close_matches(word, names, cutoff=0.7))


def _what_is_wrong(words: list[str]) -> str:
    if any("joker" in word for word in words):
        return "jokers are not used in blackjack"
    if words and all(word.isdigit() for word in words):
        return "numbers alone do not say which is the suit"
    if len(_group_by_card(words)) > 1:
        return "it holds several cards"
    return "it needs a suit (H, D, C, S) and a rank (A, 2 to 10, J, Q, K)"
