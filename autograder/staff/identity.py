"""When two ids, or two names, mean the same student. Intake, marks and export all ask here."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import permutations

from autograder.common.escaping import for_terminal

_NUMBER = re.compile(r"0*([0-9]+)(?:[.,]([0-9]*?)0*)?")
_MOST_WORDS_TO_REORDER = 5
ANONYMOUS = "Participant"  # Everyone's name in a Moodle download while marking is anonymous.


def composed(text: str) -> str:
    """macOS stores an accent apart from its letter, and other systems do not."""
    return unicodedata.normalize("NFC", text)


def exact_id(text: str) -> str:
    """The id without the apostrophe that keeps a spreadsheet from reading it as a formula."""
    return composed(for_terminal(text)).strip().removeprefix("'").strip()


def same_id(one: str, other: str) -> bool:
    return exact_id(one).casefold() == exact_id(other).casefold()


def _loose_id(text: str) -> str:
    """What survives a spreadsheet, which drops a number's zeros, and a person's typing."""
    number = _NUMBER.fullmatch(text)
    return f"{number[1]}.{number[2] or ''}" if number else text.casefold()


def match_ids(students: Iterable[str], cells: Sequence[str]) -> dict[int, list[str]]:
    """For each cell of one column, the students it may mean. It is certain only if there is one.

    With students 042 and 42, a cell 42 may be either, unless 042 is still there beside it.
    """
    alike: dict[str, list[str]] = {}
    for student in dict.fromkeys(students):
        alike.setdefault(_loose_id(exact_id(student)), []).append(student)
    spellings = [exact_id(cell) for cell in cells]
    count, found = Counter(spellings), {}
    for index, cell in enumerate(spellings):
        group = alike.get(_loose_id(cell), []) if cell else []
        exact = [student for student in group if exact_id(student) == cell]
        homeless = [student for student in group if exact_id(student) not in count]
        is_changeable = _NUMBER.fullmatch(cell) and not cell.startswith("0")
        if is_changeable and len(group) > 1 and count[cell] > 1:
            found[index] = group
        elif exact or homeless:
            found[index] = exact + homeless if is_changeable else exact or homeless
    return found


def same_name(one: str, other: str) -> bool:
    """The same words in any order, or run together as Canvas writes them: quillada."""
    return bool(name_keys(one) & name_keys(other))


def similar_name(one: str, other: str) -> bool:
    """Whether the names are the same, even if one of them has lost all its accents."""
    is_flattened = one.isascii() != other.isascii()
    return same_name(one, other) or (is_flattened and same_name(flattened(one), flattened(other)))


def name_keys(name: str) -> set[str]:
    text = unicodedata.normalize("NFKC", name).casefold()
    # Vowel signs and tone marks are not letters to `\w`, but they tell names apart.
    words = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text).split()
    orders = permutations(words) if len(words) <= _MOST_WORDS_TO_REORDER else [tuple(words)]
    return {"".join(order) for order in orders} - {""}


def flattened(name: str) -> str:
    return re.sub("(?<=[A-Za-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", name))


def page_name(student: str) -> str:
    """A file name that is safe, and is this student's alone, on any file system."""
    is_reserved = re.fullmatch(r"con|prn|aux|nul|com\d|lpt\d", student)
    if re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", student) and not is_reserved:
        return student
    digest = hashlib.sha256(student.encode("utf-8", "surrogatepass")).hexdigest()[:10]
    return f"{re.sub('[^A-Za-z0-9]+', '-', student).strip('-')[:40] or 'student'}-{digest}"
