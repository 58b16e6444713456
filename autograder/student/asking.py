"""A quiz by typed answers, for the terminal and the notebook alike."""

from autograder.student.quizzing import Quiz
from autograder.wording import terminal
from autograder.wording.quiz import NO_QUESTIONS, Asked, question_text


def take_quiz(quiz: Quiz, how_to_get_more: str, can_pause: bool) -> None:
    if not quiz.questions:
        print(NO_QUESTIONS.format(quiz.part))
        return
    print(f"Questions about your own {quiz.part}. They earn no marks.")
    right = answered = 0
    for place, question in enumerate(quiz.questions):
        print(f"\n{question_text(question, place + 1, len(quiz.questions))}\n")
        if (chosen := _choice(question)) is None:
            continue
        answered, right = answered + 1, right + (chosen == question.right)
        feedback = terminal.paragraphs([question.feedback(chosen)])
        print(terminal.paint(feedback, "green" if chosen == question.right else "yellow"))
        watch = "Type s to see it step by step, or press Enter to go on: "
        if chosen != question.right or (can_pause and _typed(watch) == "s"):
            code = "the changed code" if question.is_of_a_change else "your code"
            print(f"\nHere is {code}, step by step:\n\n{quiz.trace(place)}")
            if can_pause and place + 1 < len(quiz.questions):
                _typed("\nPress Enter for the next question: ")
    if answered:
        print(f"\nYou got {right} of {answered} right. For other questions, run: {how_to_get_more}")


def _choice(question: Asked) -> int | None:
    """None if the input has ended."""
    letters = list(question.letters)
    prompt = f"Your answer ({', '.join(letters[:-1])} or {letters[-1]}): "
    while (typed := _typed(prompt)) is not None:
        if typed in letters:
            return letters.index(typed)
        print("Type just the letter that stands before your answer.")
    return None


def _typed(prompt: str) -> str | None:
    try:
        return input(prompt).lower().strip(" \t().")
    except EOFError:
        print()
        return None
