"""Plays random terms against a small model, with the real commands and the page's real server."""

import contextlib
import io
import itertools
import multiprocessing
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from autograder.cli import main
from corpus import REFERENCE
from markers import COURSE, Marker, canvas_book, rows_in, type_into_the_sheet
from support import written

LOGINS = {"1": "ada", "2": "bo", "3": "cy"}
# By whether it is right. The wrong one fails card.private alone, which is worth 1.
CODE = {True: REFERENCE["card"], False: REFERENCE["card"].replace("self._face_up", "self.up")}
students, markers = st.sampled_from([*LOGINS]), st.sampled_from(["Kim", "Lee"])
# At which write to a file or to the ledger a command is killed, before it is run again.
kills = st.none() | st.integers(1, 25) if sys.platform == "linux" else st.none()


class Side(NamedTuple):
    mark: float  # No two are alike, so it also tells the sides apart.
    who: str
    answer: int  # The version that it was given for.


class Student:
    def __init__(self):
        self.is_right, self.answer, self.is_dropped = False, 0, False
        self.sides, self.cell, self.cell_as_read = [], None, None

    def read_cell(self):
        if self.cell != self.cell_as_read:
            others = [side for side in self.sides if side.mark != self.cell_as_read]
            self.sides = [*others, Side(self.cell, "sheet", self.answer)]
            self.cell_as_read = self.cell

    def total(self, is_waived):
        if self.is_dropped or [side.answer for side in self.sides] != [self.answer]:
            return None
        return round((10 if self.is_right or is_waived else 9) + self.sides[0].mark, 2)


def until_killed(arguments, at_write):
    writes, process = itertools.count(1), os.getpid()

    def watch(frame, event, called):
        is_write = event == "c_return" and called.__name__ in ("replace", "executemany")
        is_write = is_write and not isinstance(called.__self__, str | bytes)
        if is_write and os.getpid() == process and next(writes) == at_write:
            os._exit(9)

    sys.setprofile(watch)
    main(arguments)


class Term(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.home = Path(tempfile.mkdtemp())
        self.out, self.numbers = self.home / "out", itertools.count(1)
        self.students, self.is_waived, self.downloads = {}, False, []
        self.gradebook, self.changed_by_others, self.open_cells, self.backups = {}, set(), {}, []
        written(self.home, {"course.toml": COURSE})

    def teardown(self):
        shutil.rmtree(self.home)

    def command(self, *arguments, kill=None):
        self.read_sheet()
        arguments = [str(each) for each in arguments]
        with contextlib.redirect_stdout(io.StringIO()):
            if kill:
                child = multiprocessing.get_context("fork").Process(
                    target=until_killed, args=(arguments, kill)
                )
                child.start()
                child.join()
            assert main(arguments) == 0

    def grade(self, *arguments, kill=None):
        course = ("--course", self.home / "course.toml")
        self.command("grade", *arguments, "--out", self.out, *course, "--jobs", 1, kill=kill)

    def read_sheet(self):
        for student in self.students.values():
            student.read_cell()

    def new_mark(self):
        return next(self.numbers) / 100

    def present(self, student):
        """That student if they are in the class, or else one who is."""
        there = [each for each, state in self.students.items() if not state.is_dropped]
        return student if student in there else there[0]

    @initialize()
    def start(self):
        self.hand_in("1", False, True, None)
        self.windows = {name: Marker(self.out, name) for name in ("Kim", "Lee")}

    @rule(student=students, is_right=st.booleans(), has_new_answer=st.booleans(), kill=kills)
    def hand_in(self, student, is_right, has_new_answer, kill):
        self.read_sheet()
        state = self.students.setdefault(student, Student())
        state.is_right, state.is_dropped = is_right, False
        state.answer += has_new_answer
        number = next(self.numbers)
        stem = f"{LOGINS[student]}_{student}_{number}"
        files = {f"{stem}0_card.py": CODE[is_right], f"{stem}1_q1.txt": f"Version {state.answer}."}
        self.downloads.append(written(self.home / f"download{number}", files))
        self.grade(self.downloads[-1], kill=kill)

    @rule(is_waived=st.booleans(), data=st.data(), kill=kills)
    def regrade_an_old_download(self, is_waived, data, kill):
        self.is_waived = is_waived
        waivers = "[marks]\nwaived = ['card.private']" if is_waived else ""
        written(self.home, {"course.toml": COURSE + waivers})
        self.grade(self.downloads[data.draw(st.integers(0, 50)) % len(self.downloads)], kill=kill)

    @precondition(lambda self: sum(not s.is_dropped for s in self.students.values()) > 1)
    @rule(student=students)
    def drop(self, student):
        student = self.present(student)
        self.grade("--drop", student)
        self.students[student].is_dropped = True

    @rule(who=markers, student=students)
    def open_an_answer(self, who, student):
        self.read_sheet()
        state = self.students[student := self.present(student)]
        cell = self.windows[who].view(student)["cell"]
        self.open_cells[who] = student, cell, list(state.sides), state.answer

    @rule(who=markers, student=students)
    def give_a_mark(self, who, student):
        """To the answer that is open, however much has happened since."""
        if who not in self.open_cells or self.students[self.open_cells[who][0]].is_dropped:
            self.open_an_answer(who, student)
        self.read_sheet()
        student, cell, seen, answer = self.open_cells.pop(who)
        state, mark = self.students[student], self.new_mark()
        self.windows[who].give(student, points=mark, cell=cell)
        seen = [side for side in state.sides if side.who == who] or seen
        kept = [side for side in state.sides if not any(side is each for each in seen)]
        state.sides = [*kept, Side(mark, who, answer)]

    @rule(student=students)
    def edit_the_sheet(self, student):
        state = self.students[student := self.present(student)]
        state.cell = self.new_mark()
        type_into_the_sheet(self.out, student, "q1", str(state.cell))

    @rule(who=markers, student=students, pick=st.integers(0, 5))
    def settle(self, who, student, pick):
        self.read_sheet()
        state, window = self.students[student := self.present(student)], self.windows[who]
        for hold in window.view(student)["holds"]:
            choices = hold["choices"] if hold["kind"] == "clash" else hold["choices"][:1]
            choice = choices[pick % len(choices)]
            window.ask("/settle", {"picks": [{**hold, "digit": choice["digit"]}]})
            (side,) = (s for s in state.sides if choice["detail"].startswith(f"{s.mark} "))
            state.sides = [
                Side(side.mark, who, side.answer if hold["kind"] == "clash" else state.answer)
            ]

    @rule(damage=st.sampled_from(["lose", "empty", "older", "results", "restart"]))
    def have_an_accident(self, damage):
        ledger = self.out / "marking.sqlite"
        self.backups.append(ledger.read_bytes())
        if damage == "lose":
            ledger.unlink()
        elif damage == "results":
            (self.out / "results.json").write_text("{")
        elif damage != "restart":
            ledger.write_bytes(b"" if damage == "empty" else self.backups[0])
        self.read_sheet()
        self.windows = {name: Marker(self.out, name) for name in self.windows}

    @rule(student=students)
    def change_the_gradebook(self, student):
        self.gradebook[LOGINS[student]] = "29"
        self.changed_by_others.add(student)

    @rule(is_uploaded=st.booleans(), kill=kills)
    def export(self, is_uploaded, kill):
        written(self.home, {"book.csv": canvas_book(*LOGINS.values(), cells=self.gradebook)})
        self.command("export", self.out, "--gradebook", self.home / "book.csv", kill=kill)
        upload = {row[0]: row[-1] for row in rows_in(self.out / "upload/book.csv")[1:]}
        for student, login in LOGINS.items():
            total = self.students.get(student, Student()).total(self.is_waived)
            if total is None or student in self.changed_by_others:
                assert upload[login] == self.gradebook.get(login, "")
            else:
                assert float(upload[login]) == total
        if is_uploaded:
            self.gradebook = upload

    @invariant()
    def no_decision_is_lost(self):
        if all(state.cell == state.cell_as_read for state in self.students.values()):
            for student in (s for s, state in self.students.items() if not state.is_dropped):
                sides = self.windows["Kim"].view(student)["cell"]["sides"]
                expected = sorted(side.mark for side in self.students[student].sides)
                assert sorted(side["value"]["points"] for side in sides) == expected


Term.TestCase.settings = settings(
    max_examples=int(os.environ.get("CARDLAB_TEST_TERMS", 4)),
    stateful_step_count=40,
    suppress_health_check=list(HealthCheck),
)
TestTerms = pytest.mark.slow(Term.TestCase)
