"""The class as the marking page sees it, kept up to date with the ledger and the sheets."""

from itertools import islice

from autograder.staff.folder.graded import GradedFolder
from autograder.staff.folder.sheet_marks import read_sheets
from autograder.staff.marks.final import Final, class_rules, final_mark
from autograder.staff.marks.results import open_flags, unmarked

FLAGS, HELD = "flags", "held"  # The topics that are not questions.
# These bear on their own student alone. Any other kind may bear on the whole class.
_OWN_KINDS = {"answer", "answer_comment", "adjustment", "line", "flag", "accepted", "undo"}


class LiveClass:
    """Only the students who changed are worked out again, so a large class is no slower."""

    def __init__(self, folder: GradedFolder) -> None:
        self.folder, self.decisions = folder, folder.decisions
        self._stamps: list[object] | None = None
        self._read = 0  # How many of the ledger's actions have been taken into account.
        self.refresh()

    def refresh(self) -> None:
        self.folder.ledger.refresh()
        stamps: list[object] = [
            (path.name, path.stat().st_mtime_ns, path.stat().st_size)
            for path in sorted(self.folder.path.glob("[Mm][Aa][Rr][Kk][Ss].*"))
        ]
        actions = self.decisions.actions
        new = list(islice(reversed(actions.values()), len(actions) - self._read))
        if stamps != self._stamps or any(action.key.kind not in _OWN_KINDS for action in new):
            read_sheets(self.folder)
            self._load()
        else:
            for student in {action.key.student for action in new} & self.places.keys():
                self._update(self.places[student])
        self._stamps, self._read = stamps, len(actions)

    def _load(self) -> None:
        self.course, self.results = self.folder.settings.course, self.folder.results()
        self.rules = class_rules(self.results, self.decisions, self.course)
        self.places = {result["student"]: at for at, result in enumerate(self.results)}
        self.finals: dict[int, Final] = {}
        topics = [*map(str, self.course.questions), FLAGS, HELD]
        self.waiting: dict[str, set[int]] = {topic: set() for topic in topics}
        for at in range(len(self.results)):
            self._update(at)

    def _update(self, at: int) -> None:
        final = self.finals[at] = final_mark(self.results[at], self.decisions, self.rules)
        topics = set(unmarked(final.result))
        topics |= {hold.key.subject for hold in final.holds if hold.key.kind == "answer"}
        if open_flags(final.result):
            topics.add(FLAGS)
        if final.holds:
            topics.add(HELD)
        for topic, places in self.waiting.items():
            if topic in topics:
                places.add(at)
            else:
                places.discard(at)
