"""`mark`: serve the marking page, or bring in another marker's copy."""

import logging
import secrets
import webbrowser
from argparse import Namespace
from pathlib import Path

from waitress.server import create_server

from autograder.common.errors import UsageError
from autograder.common.escaping import counted
from autograder.staff.commands.shared import held_lines, say
from autograder.staff.folder.graded import GradedFolder
from autograder.staff.folder.merging import merge
from autograder.staff.folder.opening import open_graded
from autograder.staff.folder.sheet_marks import read_sheets
from autograder.staff.marking_page.app import create_app
from autograder.staff.marking_page.live_class import LiveClass
from autograder.staff.pages.publish import changed_marks, publish

_MOST_LISTED = 10


def run(options: Namespace) -> int:
    folder = open_graded(options.graded)
    if options.merge:
        _merge_all(folder, options.merge)
    else:
        _serve(LiveClass(folder), options.port, not options.no_browser)
        folder.ledger.refresh()
    warnings = read_sheets(folder)
    finals = folder.finals()
    say(changed_marks(folder, finals, with_first_marks=bool(options.merge)))
    say(publish(folder, finals, warnings))
    say(held_lines(finals, "Held, so not final yet", folder.path, _MOST_LISTED))
    say(["The class page and the feedback pages are up to date."])
    return 0


def _serve(live: LiveClass, port: int, opens_browser: bool) -> None:
    token = secrets.token_urlsafe(24)
    try:
        server = create_server(create_app(live, token), host="127.0.0.1", port=port)
    except (OSError, OverflowError, ValueError) as error:
        raise UsageError(f"Port {port} cannot be used: {error}. Try another --port.") from None
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    address = f"http://127.0.0.1:{server.effective_port}/?token={token}"  # type: ignore[union-attr]
    print(f"Mark at {address}\nEach action is saved at once. Press Ctrl-C to stop.", flush=True)
    if opens_browser:
        webbrowser.open(address)
    server.run()  # Until Ctrl-C.


def _merge_all(folder: GradedFolder, copies: list[Path]) -> None:
    warnings = read_sheets(folder)
    finals = folder.finals()
    say(changed_marks(folder, finals, with_first_marks=False))
    publish(folder, finals, warnings)  # So that the next list has only what the merge changes.
    for copy in copies:
        new = merge(folder, copy)
        say([f"Brought in {counted(len(new), 'action')} from {copy}."])
        if strangers := {action.key.student for action in new} - {"", *folder.records()}:
            say([f"Their marks for these count once you grade them here: {', '.join(strangers)}."])
