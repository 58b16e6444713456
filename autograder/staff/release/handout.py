"""What a student starts from: starters, lessons, notebooks, the handout and answers.md."""

from autograder.assignment.course import Course
from autograder.staff.authoring.texts import init_text
from autograder.staff.release.lesson_pages import lesson_pages
from autograder.staff.release.lessons import lesson_data, lessons, rendered
from autograder.staff.release.notebooks import notebook_bytes, notebooks
from autograder.student.handed_out import exercise_files, given_files
from autograder.submission.answers import PLACEHOLDER


def handed_out(course: Course) -> dict[str, str]:
    """The given files, by their paths. They have no word of a part that the course lacks."""
    init = init_text(course.assignment, [*course.given_modules(), *course.assigned])
    return given_files(course) | {course.path_of("__init__"): init}


def starter_files(course: Course, in_kit: bool) -> dict[str, bytes]:
    command = "python -m autograder" if in_kit else "cardlab"
    shown = lessons(course, "files", command)
    texts = handed_out(course) | exercise_files(course) | lesson_pages(shown, course, command)
    names = ["README.md", "pytest.ini"]
    if course.questions:
        names.append("answers.md")
    values = {"in_kit": in_kit, "blank": PLACEHOLDER, "lessons": shown}
    for name in names:
        texts[name] = rendered(f"kit/{name}", course, "files", command, **values).rstrip() + "\n"
    books = notebooks(course, command, course.starter, lambda _: PLACEHOLDER)
    files = {name: text.encode() for name, text in texts.items()} | course.assignment.data
    files |= lesson_data(course.assignment, shown)
    return files | {name: notebook_bytes(book) for name, book in books.items()}
