"""Plans, reviews and quizzes for the page. Each request has the files as they were checked."""

from autograder.common.errors import UsageError
from autograder.student.browser import replies
from autograder.student.browser.checking import steps_of
from autograder.student.browser.work import Texts, as_bytes, workspace_of
from autograder.student.quizzing import Quiz
from autograder.wording.quiz import NO_QUESTIONS
from autograder.wording.traces import ending


def order(files: Texts, part: str, letters: str) -> replies.Judgement:
    judgement = workspace_of(as_bytes(files)).judge_order(part, letters)
    return {"isRight": judgement.is_right, "text": judgement.text}


def review(files: Texts, parts: list[str]) -> list[replies.Advice]:
    return [
        {"file": file, "line": line, "quote": quote, "text": text, "before": before, "after": after}
        for file, line, quote, text, before, after in workspace_of(as_bytes(files)).review(parts)
    ]


def quiz(files: Texts, part: str, number: int) -> list[replies.Question]:
    made = workspace_of(as_bytes(files)).quiz(part, number)
    if not made.questions:
        raise UsageError(NO_QUESTIONS.format(part))
    return [_question(made, place) for place in range(len(made.questions))]


def _question(made: Quiz, place: int) -> replies.Question:
    question, (program, replay) = made.questions[place], made.run_behind(place)
    return {
        "file": question.file,
        "listing": question.numbered,
        "lead": question.lead,
        "code": question.code,
        "notes": question.notes,
        "text": question.text,
        "choices": question.choices,
        "right": question.right,
        "feedback": [question.feedback(chosen) for chosen in range(len(question.choices))],
        "line": question.line,
        "isOfAChange": question.is_of_a_change,
        "steps": steps_of(replay, program),
        "ending": " ".join(ending(replay, program)),
    }
