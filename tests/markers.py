"""For the tests of staff's commands: a marker at the page, a spreadsheet, and a gradebook."""

import csv
import io
from pathlib import Path

from autograder.staff.folder.opening import open_graded
from autograder.staff.marking_page.app import create_app
from autograder.staff.marking_page.live_class import LiveClass
from corpus import REFERENCE
from support import changed, results_in, written

COURSE = '[parts]\nassigned = ["card"]\n[points]\nwritten = 5\n'
TRICK = "<img src=x onerror=\"document.title='run'\"><script>document.title='run'</script>"


class Marker:
    """One window of the marking page, with a server of its own."""

    def __init__(self, folder, name="Kim"):
        app = create_app(LiveClass(open_graded(Path(folder))), "t")
        self.client, self.name = app.test_client(), name

    def ask(self, path, data=None, status=200, **query):
        query = {"token": "t", "window": self.name, "who": self.name, "names": "show", **query}
        method, body = ("GET", None) if data is None else ("POST", {"who": self.name, **data})
        response = self.client.open(
            path, method=method, json=body, base_url="http://127.0.0.1:9", query_string=query
        )
        assert response.status_code == status, response.text
        return response.json if response.is_json else response

    def view(self, student, topic=1):
        return self.ask(f"/view/{topic}", student=student)

    def set(self, cell, value, status=200):
        return self.ask("/set", {**cell, "value": value}, status)

    def give(self, student, *items, points=None, cell=None):
        self.set(cell or self.view(student)["cell"], {"items": items, "points": points})

    def adjust(self, student, score, reason="A reason."):
        cell = self.view(student, "flags")["parts"][0]["cell"]
        self.set(cell, {"score": score, "reason": reason})

    def items(self, student):
        """Each marker's current items for question 1."""
        sides = self.view(student)["cell"]["sides"]
        return {side["who"]: side["value"]["items"] for side in sides if side["value"]}

    def holds(self, student):
        kinds = self.ask("/view/held")["kinds"]
        return [hold for kind in kinds for hold in kind["holds"] if hold["student"] == student]

    def settle(self, student, name):
        """Picks the choice with this name, for the one hold that offers it."""
        ((hold, choice),) = (
            (hold, choice)
            for hold in self.holds(student)
            for choice in hold["choices"]
            if choice["name"] == name
        )
        self.ask("/settle", {"picks": [{**hold, "digit": choice["digit"]}]})

    def undo(self, status=200):
        return self.ask("/undo", {}, status)


def rows_in(path):
    return list(csv.reader(io.StringIO(Path(path).read_text("utf-8-sig"))))


def type_into_the_sheet(out, student, column, value):
    rows = rows_in(Path(out, "marks.csv"))
    next(row for row in rows if row[0] == student)[rows[0].index(column)] = value
    with Path(out, "marks.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def canvas_book(*logins, cells=None):
    """Its ids are 1, 2 and so on."""
    cells = cells or {}
    rows = (f"{s},{n},{s},A,{cells.get(s, '')}\n" for n, s in enumerate(logins, 1))
    return "Student,ID,SIS Login ID,Section,Blackjack lab (7)\n" + "".join(rows)


def exported(cardlab, *options):
    """The marks that out/ gives book.csv, by its first column, and what was printed."""
    said = cardlab("export", "out", "--gradebook", "book.csv", *options)
    header, *rows = rows_in("out/upload/book.csv")
    column = header.index("Grade") if "Grade" in header else -1
    return {row[0]: row[column] for row in rows}, said


def held(out="out"):
    """The kinds of hold on each student who has any."""
    results = results_in(Path(out)).items()
    return {student: [each["kind"] for each in r["held"]] for student, r in results if r["held"]}


def grade_three_students(cardlab, folder):
    """Into out/. Ada is right, Bo has a slip and a second copy, and Cy's answers are documents."""
    wrong = changed("card", "return self._suit", "return 0 * 1 + 0")["card"]
    files = {
        "course.toml": COURSE,
        "book.csv": canvas_book("ada", "bo", "cy"),
        "class/ada/card.py": REFERENCE["card"],
        "class/ada/answers.md": f"## 1.\nIt repeats. {TRICK}\n## 2.\nA hat.\n",
        "class/bo/card.py": f"{wrong}\n# {TRICK}\n",
        "class/bo/Bo Reed old/card.py": "class Card: x = 1",
        "class/bo/answers.md": "## 1.\nA pattern.\n",
        "class/cy/card.py": REFERENCE["card"],
        "class/cy/Cy Sand answers.pdf": "%PDF-1.4",
        "class/cy/answers.html": TRICK,
    }
    written(folder, files)
    cardlab("grade", "class", "--out", "out", "--jobs", 1)
    return folder / "out"
