"""Which work a decision is given for, as a checksum, so that none outlives it unnoticed."""

from autograder.assignment.folder import Assignment
from autograder.staff.ledger.actions import Key, checksum
from autograder.staff.marks.results import AutoResult, GradedWork
from autograder.submission.flags import Flag


def code_checksum(modules: dict[str, str], assignment: Assignment) -> str:
    return checksum(*(modules[part].strip() for part in assignment.parts if part in modules))


def module_checksums(modules: dict[str, str]) -> dict[str, str]:
    return {name: checksum(source.strip()) for name, source in modules.items()}


def work_checksum(result: GradedWork) -> str:
    answers = sorted((number, text.split()) for number, text in result["answers"].items())
    return checksum(sorted(result["checksums"].items()), answers, result["document_checksums"])


def flag_key(student: str, flag: Flag) -> Key:
    return Key("flag", student, f"{flag.kind}:{checksum(flag.subject, *flag.details)}")


def attempts_key(result: AutoResult) -> Key:
    """Of the choice whether this attempt's gaps are filled from earlier ones."""
    return Key("use_earlier", result["student"], result["attempts"][-1]["file"])


def basis_for(key: Key, result: AutoResult) -> str:
    """Empty for a decision that holds for any work."""
    match key.kind:
        case "answer":
            answer = result["answers"].get(key.subject) or result["answers"].get("0", "")
            return checksum(answer.split(), result["document_checksums"])
        case "adjustment":
            parts = [part for part in result["parts"] if part["name"] == key.subject]
            scores = [(part["score"], part["max_score"]) for part in parts]
            return checksum(result["checksums"].get(key.subject), scores)
        case "override":
            return result["code_checksum"]
        case "line":
            return result["checksums"].get(key.subject.rpartition(":")[0], "")
        case "days_late":
            time = (result["submitted"] or "")[:19]
            return checksum(work_checksum(result), time, result["marked_late"])
        case "flag" | "time":
            return work_checksum(result)
        case "accepted":
            return checksum(result["attempts"][-1])
    return ""
