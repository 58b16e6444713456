"""A folder, zip or notebook, however messy, becomes {module name: source}. Nothing is run."""

from autograder.submission.choose import Submission, load_submission, submission_from

__all__ = ["Submission", "load_submission", "submission_from"]
