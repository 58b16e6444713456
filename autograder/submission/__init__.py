"""A folder, archive or notebook, however messy, becomes {module name: source}. Nothing is run."""

from autograder.submission.choose import load_submission, submission_from
from autograder.submission.model import Submission

__all__ = ["Submission", "load_submission", "submission_from"]
