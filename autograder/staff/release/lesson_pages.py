"""The kit's lessons/, as Markdown that reads well in an editor's preview and on GitHub."""

from itertools import zip_longest

from autograder.assignment.course import Course
from autograder.assignment.lessons import warm_ups
from autograder.staff.release.lessons import Block, Example, Lesson, Prose, Slot

PREDICT = "**What will this print?** Decide before you run it."


def lesson_pages(shown: dict[str, Lesson], course: Course, command: str) -> dict[str, str]:
    files = {}
    for name, following in zip_longest(shown, [*shown][1:]):
        texts = [_text(block, course, command) for block in shown[name].blocks]
        if following:
            texts.append(f"Next: [{shown[following].title}]({following}.md)")
        else:
            texts.append(_ending(course, command))
        page = "\n\n".join([f"# {shown[name].title}", *filter(None, texts)])
        files[f"lessons/{name}.md"] = page.replace("\n### ", "\n## ") + "\n"
    return files


def folded_answer(example: Example) -> str:
    answer = f"```text\n{example.output}```\n\n{example.explanation}"
    return f"<details>\n<summary>The answer, and why</summary>\n\n{answer}\n\n</details>"


def _text(block: Block, course: Course, command: str) -> str:
    match block:
        case Prose(text):
            return text
        case Example(code, "", ""):
            return f"```python\n{code}```"
        case Example(code, output, ""):
            return f"```python\n{code}```\n\nIt prints:\n\n```text\n{output}```"
        case Example(code):
            return f"{PREDICT}\n\n```python\n{code}```\n\n{folded_answer(block)}"
        case Slot("warm-up", name):
            return (
                f"> **Warm-up, if you like.** {warm_ups(course)[name].summary}\n"
                f"> Edit `warmups/{name}.py`, and run `{command} warmup {name}`."
            )
        case Slot("work", name):
            return f"To check, save the file and run:\n\n    {command} check {name}"
    return ""


def _ending(course: Course, command: str) -> str:
    lines = [f"### Finishing\n\nThat was the last lesson. `{command} check` shows your total."]
    if course.has_experiment:
        lines += [f"Run `{command} {name}`." for name in course.assignment.description.commands]
    if course.questions:
        lines.append("Answer the questions in `answers.md`.")
    lines.append(
        f"Then run `{command} submit`, and upload `submission.zip` where your course asks for it."
    )
    return "\n".join(lines)
