"""A plan, a review and a quiz in the browser: by keyboard alone, and at a phone's width."""

import os
import re

import pytest
from playwright.sync_api import expect

from autograder.assignment.part_help import help_for
from autograder.student.workspace import Workspace
from corpus import REFERENCE
from shared.browser import wait_until_idle
from shared.default_lab import LAB, course_with, work_of
from web.pages import write

pytestmark = pytest.mark.slow
CLUMSY = REFERENCE["card"].replace("return self._face_up", "return self._face_up == True")


def tab_to(page, target):
    """So a control that the keyboard cannot reach fails the test."""
    expect(target).to_be_visible()
    for _ in range(120):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.matches('.cm-content')"):
            page.keyboard.press("Escape")
    raise AssertionError(f"Tab never reaches {target}")


def use(page, name):
    tab_to(page, page.get_by_role("button", name=name) if isinstance(name, str) else name)
    page.keyboard.press("Enter")


def fits(page, name):
    if folder := os.environ.get("CARDLAB_TEST_PICTURES"):
        page.screenshot(path=f"{folder}/{name}.png")
    for box in ("html", "#output", "#lesson"):
        assert page.locator(box).evaluate("box => box.scrollWidth <= box.clientWidth + 1"), name


def test_a_deal_a_plan_a_review_and_a_quiz(page):
    page.set_viewport_size({"width": 375, "height": 740})
    fits(page, "start")
    use(page, "Deal")
    expect(page.get_by_alt_text("This deal is recorded")).to_be_visible()
    use(page, "Stand")
    expect(page.get_by_alt_text(re.compile("You win|A tie|house wins"))).to_be_visible()
    fits(page, "deal")

    page.evaluate("location.hash = 'card'")
    use(page, page.locator("#show-code"))
    use(page, page.locator("#check"))
    for number in (1, 2, 3):
        use(page, page.get_by_text(f"Hint {number} of 3 for __init__"))
    use(page, "Check the order")
    expect(page.locator(".plan [role=status]")).to_contain_text("comes later")
    fits(page, "plan")
    rows = page.locator(".plan li")
    for place, step in enumerate(help_for(LAB, "card").function[0].plan):
        while step.text not in rows.nth(place).inner_text():
            use(page, rows.filter(has_text=step.text).get_by_role("button", name="up"))
    use(page, "Check the order")
    expect(page.locator(".plan [role=status]")).to_contain_text("That order works")

    use(page, page.locator("#show-code"))
    write(page, CLUMSY)
    page.keyboard.press("ControlOrMeta+Enter")
    expect(page.locator("#output")).to_contain_text("card is done")
    expect(page.locator(".review")).to_contain_text("return self._face_up == True")
    fits(page, "review")
    use(page, "Show line")
    expect(page.locator("#editor .marked")).to_have_text("return self._face_up == True")
    use(page, page.locator("#show-result"))

    with Workspace(work_of("x", {"card": CLUMSY}), course_with()) as workspace:
        questions = workspace.quiz("card").questions
    use(page, "Quiz me on card")
    for number, question in enumerate(questions, 1):
        expect(page.get_by_role("heading", name=f"Question {number} of")).to_be_focused()
        expect(page.locator(".choices code")).to_have_text(question.choices)
        fits(page, f"question-{number}")
        is_right = number > 1
        use(page, page.locator(".choices button").nth(question.right - (not is_right)))
        expect(page.locator(".quiz :focus")).to_contain_text("Right." if is_right else "No, the")
        expect(page.locator(".quiz .stepper")).to_contain_text(f"card.py, line {question.line}")
        fits(page, f"answer-{number}")
        use(page, "Next question" if number < len(questions) else "Other questions")
    wait_until_idle(page)
    expect(page.get_by_role("heading", name="Question 1 of")).to_be_visible()
    expect(page.locator("#total")).to_have_text("10/100")
