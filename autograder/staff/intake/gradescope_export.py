"""Reads submission_metadata.yml, which says whose each folder of Gradescope's export is."""

import re

from autograder.common.errors import UsageError
from autograder.common.text_files import read_text
from autograder.staff.intake.lms_names import Entry
from autograder.staff.intake.times import read_stamp

METADATA = "submission_metadata.yml"
LONGEST_METADATA = 200 << 20


def submitters(data: bytes) -> dict[str, list[Entry]]:
    import yaml

    # Stray `...` lines would end the document early. This loader builds only text, lists and
    # dictionaries, so an id keeps its leading zeros.
    text = re.sub(r"(?m)^\.\.\.$", "", read_text(data))
    try:
        table = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return {
            folder: [
                _entry(person, about.get(":created_at", "")) for person in about[":submitters"]
            ]
            for folder, about in table.items()
        }
    except (yaml.YAMLError, AttributeError, LookupError, TypeError, RecursionError) as error:
        reason = " ".join(str(error).split())[:200]
        raise UsageError(f"{METADATA} is not as Gradescope writes it: {reason}") from None


def _entry(person: dict[str, str], created: str) -> Entry:
    ids = tuple(value for key in (":sid", ":email") if (value := person.get(key, "").strip()))
    name = person.get(":name", "")
    return Entry((*ids, name)[0], name, "", created, read_stamp(created), ids=ids)
