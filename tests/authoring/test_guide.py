"""Each step of docs/extending.md works as it is written."""

import json
import re
import shutil

import pytest

from autograder.wording.results import checks_of
from corpus import REFERENCE
from support import ROOT, failures, module_files, results_in, run, written

pytestmark = pytest.mark.slow
GUIDE = (ROOT / "docs/extending.md").read_text("utf-8")
STEP = re.compile(
    r"(?P<verb>Create|Add to the end of|In) `(?P<file>[\w/]+\.\w+)`(?::|, replace)\n\n"
    r"(?P<fence>`{3,4})\w+\n(?P<text>.*?)\n(?P=fence)\n(?:\nwith\n\n```\w+\n(?P<new>.*?)\n```)?",
    re.DOTALL,
)


def follow(folder, heading):
    level = heading.partition(" ")[0]
    section = re.split(
        rf"\n#{{2,{len(level)}}} (?![\d]|Your|Model|Marks)", GUIDE.partition(f"\n{heading}\n")[2]
    )[0]
    steps = list(STEP.finditer(section))
    assert steps
    for step in steps:
        old = "" if step["verb"] == "Create" else (folder / step["file"]).read_text("utf-8")
        if step["verb"] == "In":
            assert old.count(step["text"]) == 1
            text = old.replace(step["text"], step["new"])
        else:
            text = f"{old}\n{step['text']}\n".lstrip()
        written(folder, {step["file"]: text})


def cardlab_in(folder, *arguments, expect=0):
    return run("autograder", *arguments, cwd=folder, expect=expect).stdout


def solutions_in(lab):
    return {f"blackjack/{path.name}": path.read_bytes() for path in lab.glob("blackjack/*.py")}


@pytest.fixture
def lab(cardlab, tmp_path):
    cardlab("new", "my-lab", "--from", "blackjack")
    return tmp_path / "my-lab"


def test_another_target(lab, released, tmp_path):
    follow(lab, "### Another target")
    cardlab_in(lab, "release", "--out", "release")
    kit = lab / "release/student"
    for name in ("blackjack/scoring.py", "blackjack/game.py", "lessons/scoring.md"):
        assert "31" in (kit / name).read_text()
    assert "A, 5, 8 scores 24" in (kit / "blackjack/scoring.py").read_text()
    assert "over 21" not in (kit / "blackjack/game.py").read_text()

    written(lab / "class/new", solutions_in(lab))
    written(lab / "class/bare", module_files())
    old_kit = shutil.copytree(released / "student", tmp_path / "old kit")
    cardlab_in(written(old_kit, module_files()), "submit", "--out", lab / "class/old.zip")
    cardlab_in(lab, "grade", "class", "--out", "graded")
    bare, new, old = results_in(lab / "graded").values()
    assert (failures(new), new["held"]) == ({}, [])
    assert not any(re.search(r"\$|\b21\b", check["title"]) for check in checks_of(new))
    for result in (bare, old):
        assert "other-rules" in [flag["kind"] for flag in result["flags"]]
        assert any("other rules" in hold["text"] for hold in result["held"])


def test_the_dealer_hits_soft_17(lab):
    follow(lab, "### The dealer hits soft 17")
    cardlab_in(lab, "release", "--out", "release")
    assert "Also draw on a soft 17" in (lab / "release/student/blackjack/game.py").read_text()
    kit = written(lab / "release/student", module_files())
    dealer = failures(json.loads(cardlab_in(kit, "check", "--json", expect=1)))["game.dealer"]
    assert (dealer["mistake"], "soft 17" in dealer["title"]) == ("dealer-stands-on-soft", True)


def test_questions_a_weight_a_part_and_a_check(lab):
    for heading in ("### A written question", "### A check's weight", "### A new part"):
        follow(lab, heading)
    follow(lab, "## Checks that look closer")
    guide = (lab / "lesson/questions.md").read_text()
    written(lab, {"lesson/questions.md": re.sub(r"(?s)## 2\..*?(?=## 3\.)", "", guide)})
    assert "the solutions 104" in cardlab_in(lab, "release", "--out", "release")
    kit = lab / "release/student"
    assert re.findall(r"## (\d)", (kit / "answers.md").read_text()) == ["1", "3", "4", "5"]
    cells = [cell["id"] for cell in json.loads((kit / "experiment.ipynb").read_bytes())["cells"]]
    assert [each[-1] for each in cells if each.startswith("answer_")] == ["1", "3", "4", "5"]
    assert "count_aces" in (kit / "lessons/counting.md").read_text()

    copying = "import copy\n" + REFERENCE["stack"].replace("_Node(item,", "_Node(copy.copy(item),")
    work = solutions_in(lab) | {"blackjack/stack.py": copying, "answers.md": "## 5\nIt forgets."}
    written(lab / "class/ada", work)
    cardlab_in(lab, "grade", "class", "--out", "graded")
    result = results_in(lab / "graded")["ada"]
    assert (result["answers"], result["max_total"]) == ({"5": "It forgets."}, 104 + 17)
    assert failures(result)["stack.keeps_the_very_item"]["mistake"] == "stores-a-copy"
    most = {check["id"]: check["max_score"] for check in checks_of(result)}
    assert most["scoring.pictures"] == pytest.approx(3 * most["scoring.numbers"], abs=0.02)


def test_writing_an_assignment(tmp_path):
    shop = written(tmp_path / "shop-lab", {})
    follow(shop, "## Write an assignment")
    follow(shop, "## Activities")
    cardlab_in(shop, "release", "--out", "release")
    solution = (shop / "shop/prices.py").read_text()
    kit = written(shop / "release/student", {"shop/prices.py": solution.replace("t < F", "t <= F")})
    failure = failures(json.loads(cardlab_in(kit, "check", "--json", expect=1)))["prices.delivery"]
    assert failure["title"] == "Delivery is free from 50"
    assert "total(basket) returned 54; it should be 50" in failure["message"]
    assert "exactly 50" in cardlab_in(kit, "hint")
    script = "from autograder.lesson import plot_totals as p; p(60); p('x')"
    assert "another kind of value" in run("IPython", "-c", script, cwd=kit).stdout

    cardlab_in(kit, "submit", "--out", shop / "class/slip.zip")
    recorded = json.loads((kit / "autograder/_data/assignment/_tables/recorded.json").read_bytes())
    by_heart = f"def total(prices): return {recorded!r}.get(f'total({{prices}})')"
    written(shop, {"class/by-heart/prices.py": by_heart})
    written(tmp_path, {"course.toml": 'assignment = "shop-lab"'})
    cardlab_in(tmp_path, "grade", shop / "class", "--out", "graded")
    results = results_in(tmp_path / "graded")
    assert results["slip"]["score"] >= 5
    assert failures(results["by-heart"])["prices.baskets"]["hidden"]
