"""Messy folders, zips and notebooks all become the same modules."""

import io
import json
import stat
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.common.archives import zipped
from autograder.staff.intake import read_contents, submission_in
from autograder.submission import files as reading
from autograder.submission import submission_from
from corpus import REFERENCE, STARTERS
from shared.default_lab import LAB, PARTS
from support import (
    FULL_MARKS,
    changed,
    graded,
    module_files,
    notebook,
    notebook_files,
    scores,
    tarred,
    work_zip,
    written,
)

WRONG_CARD = changed("card", "return self._rank", "return 1")["card"]


@pytest.fixture
def load(tmp_path):
    def loaded(files):
        folder = written(tmp_path / "work", files)
        return submission_in("invented", read_contents(lambda found: found.add_path(folder)), LAB)

    return loaded


def parts_of(submission):
    return {name: submission.modules[name].strip() for name in PARTS if name in submission.modules}


ALL = {name: source.strip() for name, source in REFERENCE.items()}


@pytest.mark.parametrize(
    "files",
    [
        module_files(),
        module_files(prefix=""),
        module_files(prefix="hw 1/final/src/blackjack/"),
        {"a.zip": zipped({"inner/b.ZIP": work_zip()})},
        {"a.zip": zipped(module_files() | module_files({"card": "junk"}, "__MACOSX/blackjack/"))},
        {"a.zip": zipped(module_files(prefix="work\\blackjack\\"))},
        module_files() | module_files(STARTERS, "original/blackjack/"),
        module_files() | {"env/pyvenv.cfg": "", "env/lib/card.py": WRONG_CARD},
        {"a.zip": zipped(module_files() | {"pyvenv.cfg": b"", "lib/card.py": b"class Card: 1"})},
        module_files(prefix="lab/") | {"lab/pyvenv.cfg": "", "lab/lib/card.py": WRONG_CARD},
        module_files() | notebook_files(STARTERS),
        *(
            {f"a.{kind}": tarred(module_files(prefix="./x/"), f"w:{how}")}
            for kind, how in (
                ("tar", ""),
                ("tgz", "gz"),
                ("tar.bz2", "bz2"),
                ("tar.xz", "xz"),
                ("zip", "gz"),
            )
        ),
        {
            "a.tar": tarred(
                {"b.zip": work_zip(), "env/pyvenv.cfg": b"", "env/bin/python": "/usr/bin/python3"},
                "w",
            )
        },
        {"a.zip": zipped(module_files() | {f".venv/{n}.py": b"" for n in range(20_001)})},
        module_files(STARTERS) | notebook_files(),
        module_files() | {"conftest.py": "1/0", "sitecustomize.py": "1/0", "results.json": "{}"},
    ],
)
def test_the_work_is_found(load, files):
    submission = load(files)
    assert (parts_of(submission), submission.attention) == (ALL, [])


@pytest.mark.parametrize(
    "name",
    ["Card.py", "card (1).py", "card-1.py", "card.py.txt", "card copy.py", "card.txt", "mine.py"],
)
def test_a_renamed_file_is_found_with_a_note(load, name):
    submission = load(module_files({"card": STARTERS["card"]}) | {f"x/{name}": REFERENCE["card"]})
    assert parts_of(submission) == ALL
    assert submission.notes == [f"x/{name} was used as card.py"]


def test_a_renamed_file_can_be_imported_by_its_own_name(load):
    scoring = REFERENCE["scoring"].replace("from blackjack.card", "from Card")
    submission = load({"Card.py": REFERENCE["card"], "scoring.py": scoring})
    assert graded(submission.modules, parts=["scoring"])["score"] == 12


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le", "utf-8-sig"])
def test_any_encoding_and_line_ending(load, encoding):
    source = f"# caf\xe9 \u2013\n{REFERENCE['card']}"
    submission = load({"card.py": source.replace("\n", "\r\n").encode(encoding)})
    assert submission.modules["card"] == source
    assert bool(submission.notes) == (encoding != "utf-8-sig")


@pytest.mark.parametrize(
    ("winner", "loser"),
    [
        ("card.py", "card (1).py"),
        ("card (10).py", "card (2).py"),
        ("a/blackjack/card.py", "card.py"),
        ("card.py", "old/card.py"),
    ],
)
def test_rivals_go_by_the_stated_rule_and_staff_are_told(load, winner, loser):
    submission = load({winner: REFERENCE["card"], loser: WRONG_CARD})
    assert submission.modules["card"] == REFERENCE["card"]
    assert submission.attention == [f"card: {winner} was graded, and differs from {loser}"]


def test_a_file_beats_a_cell_and_both_are_named(load):
    submission = load({"card.py": REFERENCE["card"]} | notebook_files({"card": WRONG_CARD}))
    assert submission.modules["card"] == REFERENCE["card"]
    assert "card.py was graded, and differs from lab.ipynb (cell " in submission.attention[0]


@pytest.mark.parametrize(
    "rival",
    [
        {"lab-Copy1.ipynb": notebook(f"%%part card\n{WRONG_CARD}")},
        {"lab (2).ipynb": notebook(f"%%part card\n{WRONG_CARD}")},
        {"blackjack/card.py": STARTERS["card"].replace("# TODO", "print(1)  # TODO", 1)},
        {"blackjack/card.py": STARTERS["card"] + "oops ("},
    ],
)
@pytest.mark.parametrize("above", ["", "# Ada Quill\n\n", "%%time\n"])
def test_the_work_in_the_notebook_beats_copies_and_stray_lines(load, rival, above):
    submission = load({"lab.ipynb": notebook(f"{above}%%part card\n{REFERENCE['card']}")} | rival)
    assert submission.modules["card"] == "\n" * (above.count("\n") + 1) + REFERENCE["card"]
    assert submission.attention[0].startswith("card: lab.ipynb (cell 1) was graded, and differs")


def test_of_two_cells_the_one_that_was_run_last_is_graded(load):
    cells = (f"%%part card\n{source}" for source in (REFERENCE["card"], WRONG_CARD))
    submission = load({"lab.ipynb": notebook(*cells, counts=[9, 3])})
    assert (submission.modules["card"].strip(), len(submission.attention)) == (ALL["card"], 1)


def test_everything_in_one_file_is_graded_and_flagged(load):
    lines = "".join(REFERENCE.values()).splitlines(keepends=True)
    kept = [n for n in lines if not n.startswith("from blackjack") or "notation" in n]
    submission = load({"homework.py": "".join(kept)})
    assert graded(submission.modules)["score"] == FULL_MARKS
    assert "holds several parts" in submission.attention[0]


def test_helper_modules_and_packages(load):
    scoring = (
        "from blackjack import TEN\nfrom .tools.values import NINE\nimport small\n"
        + REFERENCE["scoring"].replace("+= 10 if", "+= TEN * NINE // 9 * small.ONE if")
    )
    helpers = {"__init__": "TEN = 10", "tools/values": "NINE = 9", "small": "ONE = 1"}
    submission = load(module_files({"scoring": scoring, **helpers}))
    assert graded(submission.modules, parts=["scoring"])["score"] == 12


def without_metadata(cells):
    return [{"cell_type": cell["cell_type"], "source": "".join(cell["source"])} for cell in cells]


@pytest.mark.parametrize(
    "mangle",
    [
        lambda cells: cells[::-1],
        lambda cells: cells + cells,
        lambda cells: [cell for cell in cells if not cell["id"].startswith("check")],
        lambda cells: [cell | {"cell_type": "markdown"} for cell in cells],
        lambda cells: [cell | {"source": cell["source"][1:]} for cell in cells],
        lambda cells: cells + json.loads(notebook_files(STARTERS)["lab.ipynb"])["cells"],
        lambda cells: [None, {"source": 7}, *cells],
        without_metadata,
    ],
)
def test_a_mangled_notebook_is_graded_from_its_part_cells(load, mangle):
    cells = mangle(json.loads(notebook_files()["lab.ipynb"])["cells"])
    book = {"cells": cells, "metadata": {"kernelspec": {"name": "conda-env-x"}}}
    submission = load({"Untitled (3).ipynb": json.dumps(book)})
    assert (parts_of(submission), submission.attention) == (ALL, [])


def test_notebooks_get_the_same_marks_as_modules(load):
    changes = changed("game", "<= DEALER_DRAWS_UP_TO", "<= 17") | {"stack": "class Stack(:"}
    halves = [dict(list((REFERENCE | changes).items())[n::2]) for n in (0, 1)]
    files = {f"{n}.ipynb": notebook_files(half)["lab.ipynb"] for n, half in enumerate(halves)}
    assert scores(graded(load(files).modules)) == scores(graded(changes))


def test_written_answers_come_from_either_form(load):
    sheet = "# Mine\n## 1. The simple shuffle\n\n> What do you notice?\n\n"
    sheet += "One\n> quoted\n## 3.\nYOUR ANSWER HERE\n"
    book = json.loads(notebook_files(answers={1: "Other", 2: "Two"})["experiment.ipynb"])
    book["cells"] = without_metadata(book["cells"])
    submission = load(module_files() | {"answers.md": sheet, "x.ipynb": json.dumps(book)})
    assert submission.answers == {1: "One\n> quoted\n\n[Also, in x.ipynb:]\nOther", 2: "Two"}


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({}, "no files were found"),
        ({"essay.pdf": "%PDF", "a.docx": "PK"}, "no code was found, only a.docx, essay.pdf"),
        ({"work.zip": work_zip()[:300]}, "work.zip is damaged"),
        ({"lab.ipynb": '{"cells": ['}, "lab.ipynb is damaged"),
        ({"a.zip": zipped({"../../card.py": b""})}, "leads out of its archive"),
        ({"a.zip": zipped({"/etc/card.py": b""})}, "leads out of its archive"),
        ({"a.zip": zipped({"C:\\card.py": b""})}, "leads out of its archive"),
        ({"a.tgz": tarred({"../card.py": b""})}, "leads out of its archive"),
        ({"a.tgz": tarred({"x/card.py": "../../card.py"})}, "leads outside"),
        ({"a.tgz": tarred(module_files())[:200]}, "a.tgz is damaged"),
        ({"a.7z": b"7z\xbc\xaf\x27\x1c"}, "7-Zip archive, which cardlab cannot open: unpack it"),
        ({"a.zip": b"Rar!\x1a\x07"}, "is a RAR archive"),
        ({"card.py": "#" * 300_000}, "larger than 256 kB"),
    ],
)
def test_what_cannot_be_graded_says_what_was_found(load, files, said):
    submission = load(files)
    assert not submission.has_parts
    assert said in submission.attention[0]


def test_archives_past_the_limits_are_refused(load, monkeypatch):
    monkeypatch.setattr(reading, "MOST_BYTES", 1 << 20)
    monkeypatch.setattr(reading, "MOST_FILES", 50)
    monkeypatch.setattr(reading.members, "MOST_ARCHIVE_BYTES", 4 << 20)
    nested = work_zip()
    for _ in range(3):
        nested = zipped({"inner.zip": nested})
    for bomb, said in (
        (zipped({"big.txt": bytes(2 << 20)}), "more than 1 MB"),
        (zipped({str(n): b"" for n in range(51)}), "more than 50 files"),
        (tarred({"big.bin": bytes(5 << 20)}), "more than 4 MB"),
        (nested, "nested more than 3 deep"),
    ):
        assert said in load({"a.zip": bomb}).attention[0]


def test_a_link_that_leads_outside_is_refused(load, tmp_path):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        link = zipfile.ZipInfo("card.py")
        link.external_attr = (stat.S_IFLNK | 0o777) << 16
        archive.writestr(link, "../other/card.py")
    assert "leads outside" in load({"a.zip": buffer.getvalue()}).attention[0]

    (tmp_path / "work/a.zip").unlink()
    (tmp_path / "work/card.py").symlink_to(written(tmp_path, {"theirs.py": "x"}) / "theirs.py")
    assert "card.py is a link that leads outside" in load({}).attention[0]


@given(st.integers(0, 600), st.binary(min_size=1, max_size=8))
def test_a_damaged_zip_never_raises(position, junk):
    good = zipped({"card.py": b"class Card: pass\n" * 9, "in.zip": zipped({"stack.py": b"x"})})
    data = good[: position % len(good)] + junk + good[position % len(good) + len(junk) :]
    contents = read_contents(lambda files: files._add("a.zip", lambda: io.BytesIO(data), 0))
    submission = submission_in("x", contents, LAB)
    assert submission.has_parts or submission.attention


@given(
    st.sampled_from(["card.py", "a.ipynb", "answers.md", ".py", "x y.py"]), st.binary(max_size=40)
)
def test_any_bytes_load(name, data):
    files = reading.Files()
    files.content[name] = data
    submission = submission_from("x", files, LAB)
    assert submission.has_parts or submission.attention
