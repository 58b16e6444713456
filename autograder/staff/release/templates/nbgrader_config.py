# Run nbgrader from this folder, in an environment where cardlab is installed.
import os
import sys

c = get_config()

c.CourseDirectory.course_id = "cardlab"
c.CourseDirectory.root = os.path.dirname(os.path.abspath(__file__))
c.Exchange.root = os.path.join(c.CourseDirectory.root, "exchange")

# When autograding, the check cells ask the installed cardlab for their marks, since the
# students' copy of the checks has neither hidden cases nor follow-through.
os.environ["CARDLAB_STAFF_FOLDER"] = c.CourseDirectory.root
os.environ["CARDLAB_STAFF_PYTHON"] = sys.executable

# The usual CSV, with our late penalties, and with no score that is not final.
c.ExportApp.plugin_class = "autograder.staff.gradebooks.nbgrader_plugin.Exporter"

c.CourseDirectory.ignore = [".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback", ".venv"]
c.OverwriteCells.add_missing_cells = True
c.Execute.timeout = 120
