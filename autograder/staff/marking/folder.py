"""A graded folder, as the marking page sees it. It follows the files as they change."""

from pathlib import Path

from autograder.assignment.course import Course
from autograder.feedback.results import Result
from autograder.staff.marks.by_hand import ByHand, by_hand
from autograder.staff.marks.history import read_history
from autograder.staff.marks.manual_marks import Entered
from autograder.staff.marks.rubric import start_rubrics
from autograder.staff.marks.store import Store
from autograder.staff.reports.publish import RESULTS, load_graded, publish, read_marks


class Folder:
    """What is left to do is kept up to date one student at a time, so that moving to the next
    answer takes no longer in a large class."""

    course: Course
    results: list[Result]

    def __init__(self, path: Path) -> None:
        self.path, self._stamps = path, list[object]()
        self.refresh()

    def refresh(self) -> None:
        watched = [self.path / RESULTS, *sorted(self.path.glob("[Mm]arks.*"))]
        stamps = [(p.name, p.stat().st_mtime_ns, p.stat().st_size) for p in watched if p.exists()]
        if stamps != self._stamps or not stamps:
            self._load()
            self._stamps = [*stamps]
        changed = self.store.refresh()
        # The rubric is nobody's, and bears on everyone.
        for student in self.places.keys() if "" in changed else changed & self.places.keys():
            self._update(self.places[student])

    def _load(self) -> None:
        graded = load_graded(self.path)
        course, results = graded.settings.course, graded.results
        sheet = read_marks(self.path, course, {r["student"]: r["name"] for r in results}, results)
        self.course, self.results, self.entered = course, results, sheet.entered
        self.history = read_history(self.path).updated(sheet.values, results, results)
        self.places = {result["student"]: at for at, result in enumerate(results)}
        self.store = Store(self.path)
        start_rubrics(self.store, course)
        self.marks: dict[int, ByHand] = {}
        self.unmarked: dict[int, set[int]] = {number: set() for number in course.questions}
        self.flagged: set[int] = set()
        for at in range(len(results)):
            self._update(at)

    def _update(self, at: int) -> None:
        result = self.results[at]
        row = self.entered.get(result["student"], Entered())
        marks = self.marks[at] = by_hand(result, row, self.store, self.course)
        doubts = {(key.kind, key.subject.removeprefix("q")) for key in marks.unsettled}
        for number, left in self.unmarked.items():
            is_blank = number not in marks.written and {str(number), "0"} & result["answers"].keys()
            is_in_doubt = doubts & {("answer", str(number)), ("sheet", str(number))}
            is_open = is_blank or is_in_doubt or f"q{number}" in self.outdated(at)
            (left.add if is_open else left.discard)(at)
        is_flagged = (
            marks.unsettled or self.outdated(at) or {*self.flags(at)} - {*marks.settled_flags}
        )
        (self.flagged.add if is_flagged else self.flagged.discard)(at)

    def outdated(self, at: int) -> list[str]:
        """The columns of marks.csv that were filled in for other work."""
        columns = self.history.outdated(self.results[at])
        return [column for column in columns if column not in self.marks[at].overruled]

    def flags(self, at: int) -> list[str]:
        result = self.results[at]
        return result["attention"][bool(result.get("outdated")) :]

    def publish(self, confirmed: tuple[str, ...] = ()) -> list[str]:
        graded = load_graded(self.path)
        return publish(self.path, graded, graded.results, confirmed)[1]
