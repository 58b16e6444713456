"""`release`: the student kit and its site, with the nbgrader course and the Gradescope zip."""

import hashlib
import json
from argparse import Namespace
from pathlib import Path

from autograder.assignment.course import FILE_NAME, read_settings
from autograder.common.archives import zipped
from autograder.common.errors import UsageError
from autograder.common.escaping import one_line
from autograder.common.text_files import write_atomically
from autograder.staff.authoring.questions import guide_path
from autograder.staff.cases import seed
from autograder.staff.grade.waivers import check_waivers
from autograder.staff.identity import page_name
from autograder.staff.release import kit, nbgrader_course
from autograder.staff.release.lesson_checks import check_examples
from autograder.staff.release.lessons import lessons
from autograder.staff.release.proof import prove
from autograder.staff.release.site import site_files

_MANIFEST = ".cardlab-release.json"
_FOLDERS = ("student", "nbgrader", "web")
_BY_PRODUCTS = {"__pycache__", ".pytest_cache", ".DS_Store"}


def run(options: Namespace) -> int:
    course, text, path = read_settings(options.course, Path.cwd())
    assignment = course.assignment
    check_waivers(course)
    settings = {FILE_NAME: text.encode()}
    if course.seed is None:  # Gradescope and nbgrader must use the same hidden inputs as `grade`.
        course = seed.with_seed(course, path.parent if path else Path.cwd())
        settings[seed.FILE_NAME] = seed.seed_file(str(course.seed)).encode()
    prove(course)
    student = kit.kit_files(course)
    kit.refuse_leaks(student, course)
    check_examples(assignment, lessons(course, "files", ""))

    files = {f"student/{name}": data for name, data in student.items()}
    files["student.zip"] = zipped(
        {f"{assignment.package}-lab/{name}": d for name, d in student.items()}
    )
    bundle = kit.gradescope_files(course, settings)
    files["gradescope.zip"] = zipped(bundle)
    names = [stage.name for stage in course.stages]
    staged = {f"gradescope-{page_name(name.lower())}.zip": name for name in names}
    files |= {name: zipped(bundle | {"stage.txt": of.encode()}) for name, of in staged.items()}
    files |= {f"nbgrader/{n}": d for n, d in nbgrader_course.course_files(course, settings).items()}
    files |= {f"web/{name}": data for name, data in site_files(course, options.pyodide).items()}
    if guide_path(assignment).is_file():
        files["marking-guide.md"] = guide_path(assignment).read_bytes()
    outdated = _earlier_release(options.out, files)
    kit.try_out(student, course)

    for old in outdated:
        old.unlink()
    # First, so that whatever a full disk lets through is known as ours in the next run.
    digests = {name: _digest(data) for name, data in files.items()}
    write_atomically(options.out / _MANIFEST, json.dumps(digests, indent=0, sort_keys=True))
    for name, data in files.items():
        write_atomically(options.out / name, data)
    print(
        f"Released {course.title!r} to {options.out}. The starters score 0 and the solutions "
        f"{sum(course.points.values()):g}.\n"
        "For students:\n"
        "  student.zip        the kit, which is also in student/\n"
        "  web/               the same in a browser: put this folder on any web host\n"
        "For staff only, as they hold the answers:\n"
        "  nbgrader/          a course, if you use nbgrader\n"
        "  gradescope.zip     an autograder, if you use Gradescope"
    )
    if "marking-guide.md" in files:
        print("  marking-guide.md   for the written questions")
    for name, stage in staged.items():
        print(one_line(f"  {name}: the same for the stage {stage}, with its due date"))
    return 0


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _earlier_release(out: Path, files: kit.Files) -> list[Path]:
    """The files to be replaced. Any that a release did not write, just so, is someone's work."""
    try:
        written = dict(json.loads((out / _MANIFEST).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        written = {}
    present = [path for folder in _FOLDERS for path in sorted((out / folder).rglob("*"))]
    present += [out / name for name in sorted({*files, *written}) if Path(name).name == name]
    outdated = []
    for path in present:
        name = path.relative_to(out)
        if path.is_file() and not _BY_PRODUCTS & set(name.parts):
            data = path.read_bytes()
            is_whole_or_cut_short = files.get(name.as_posix(), b"").startswith(data)
            if not is_whole_or_cut_short and _digest(data) != written.get(name.as_posix()):
                raise UsageError(f"{path} is someone's work, so release to another folder.")
            outdated.append(path)
    return outdated
