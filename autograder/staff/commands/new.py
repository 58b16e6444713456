"""`new`: start an assignment of one's own."""

from argparse import Namespace

from autograder.common.errors import UsageError
from autograder.common.escaping import one_line
from autograder.common.text_files import write_atomically
from autograder.staff.authoring.new import files_to_start_from


def run(options: Namespace) -> int:
    folder, files = options.folder, files_to_start_from(options.source)
    if folder.exists() and (not folder.is_dir() or any(folder.glob("[!.]*"))):
        raise UsageError(f"{folder} is not empty, so nothing was written. Name a new folder.")
    for name, data in files.items():
        write_atomically(folder / name, data)
    print(
        one_line(f"Wrote an assignment to {folder}. Start with its assignment.toml."),
        "To check it and make the students' kit, run this in that folder:",
        "    cardlab release --out release",
        sep="\n",
    )
    return 0
