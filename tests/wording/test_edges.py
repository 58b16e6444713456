"""The edge of a fault: the nearest input that works, a long sequence, and a change in a list."""

from autograder.checking import examples
from autograder.checking.edges import Edge, edge_of
from autograder.checking.verdicts import Tried, Verdict
from autograder.student.workspace import Workspace
from autograder.wording import terminal
from corpus import REFERENCE
from shared.default_lab import work_of
from support import QUICK, changed


def workspace_with(changes):
    return Workspace(work_of("x", REFERENCE | changes), QUICK)


def first_failure(changes):
    with workspace_with(changes) as workspace:
        return terminal.first_to_fix(workspace.check([*changes]).result)[1]


def test_the_nearest_hand_that_works_and_what_the_wrong_ones_share():
    check = first_failure(changed("scoring", "has_ace = True", "has_ace = not has_ace"))
    assert check["edge"] == (
        "Your code is right for get_score([A]), but wrong for get_score([A, A]). "
        "Every call that goes wrong in this check has two or more aces."
    )


def test_any_texts_of_code_have_an_edge():
    codes = ["f(5, [])", "f(5, [1, 5, 9])", "f(3, [1, 9])", "f(9, [1, 9])", "f(0, [1, 5, 9])"]
    assert examples.clearest([codes[0], codes[1], codes[3]]) == "f(9, [1, 9])"
    tried = Tried(codes, [1, 0, 1, 0.3, 1], examples.input_of)
    verdict = Verdict("failed", example=examples.call_of(codes[3]), tried=[tried])
    shared = "a value that is among the items"
    assert edge_of(verdict, [verdict]) == Edge("f(9, [1, 9])", "f(3, [1, 9])", shared)


def test_a_long_sequence_has_one_call_to_a_line():
    check = first_failure(changed("stack", "return self._size", "return min(self._size, 4)"))
    lines = terminal.failure(check)
    assert lines[0] == "  After the calls below, len(stack) returned 4; it should be 5."
    assert lines[1] == "    stack = Stack()"
    assert sum(line.startswith("    stack.push(") for line in lines) >= 5
    assert "    len(stack)   # <-- this call goes wrong" in lines


def test_a_shuffle_that_does_nothing_is_shown_on_three_cards():
    check = first_failure(changed("twentyone", "len(cards) - 1, 0, -1", "len(cards) - 1, 0"))
    assert check["message"].startswith("shuffle_deck on 3 cards left them")


def test_a_trace_hides_the_setting_up_and_shows_a_change_anywhere():
    swap = "def shuffle_deck(cards, generator):\n    cards[7], cards[300] = cards[300], cards[7]\n"
    with workspace_with({"twentyone": f"{REFERENCE['twentyone']}\n{swap}"}) as workspace:
        trace = workspace.trace_code("row = [n * 2 for n in range(400)]\nshuffle_deck(row, None)")
        chain = workspace.trace_code("s = Stack()\nfor n in range(9): s.push(n)\ns.delete_at(8)")
    assert "n = " not in trace
    assert "cards[7] = 600\n" in trace
    assert "cards[300] = 14\n" in trace
    assert "node 8 of self._top = 0" in chain
