"""All that a notebook may import. Importing it also teaches Jupyter %%part and %%warmup."""

from autograder.student.notebook.activities import notebook_activities
from autograder.student.notebook.commands import check, hint, play, quiz, restore, submit, trace
from autograder.student.notebook.magic import register_magic

_activities = notebook_activities()
globals().update(_activities)
__all__ = ["check", "hint", "play", "quiz", "restore", "submit", "trace"]
__all__ += list(_activities)

register_magic()
