# Run nbgrader from this folder, in an environment where cardlab is installed.
import os

c = get_config()

c.CourseDirectory.course_id = "cardlab"
c.CourseDirectory.root = os.path.dirname(os.path.abspath(__file__))
c.Exchange.root = os.path.join(c.CourseDirectory.root, "exchange")

# Students get a copy of the public checks. Autograding leaves that copy out, so the check
# cells reach the installed cardlab, with its hidden cases and follow-through marks.
IGNORED = [".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback", ".venv"]
c.CourseDirectory.ignore = IGNORED
c.AutogradeApp.CourseDirectory.ignore = [*IGNORED, "autograder"]
os.environ["CARDLAB_COURSE"] = os.path.join(c.CourseDirectory.root, "course.toml")

c.OverwriteCells.add_missing_cells = True
c.Execute.timeout = 120
