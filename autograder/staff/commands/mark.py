"""`mark`: serve the marking page, or bring in another marker's copy."""

import logging
import secrets
import webbrowser
from argparse import Namespace
from pathlib import Path

from waitress.server import create_server

from autograder.common.errors import UsageError
from autograder.common.escaping import counted, one_line
from autograder.staff.marking.app import create_app
from autograder.staff.marking.folder import Folder
from autograder.staff.marks import store
from autograder.staff.marks.changes import changes
from autograder.staff.marks.rubric import scale_of
from autograder.staff.reports.publish import RESULTS, load_graded


def run(options: Namespace) -> int:
    folder = Folder(options.graded)
    if options.merge:
        lines = _merge_all(folder, options.merge)
    else:
        _serve(folder, options.port, not options.no_browser)
        lines = folder.publish()
    for line in (*lines, "The class page and the feedback pages are up to date."):
        print(one_line(line))
    return 0


def _serve(folder: Folder, port: int, opens_browser: bool) -> None:
    token = secrets.token_urlsafe(24)
    try:
        server = create_server(create_app(folder, token), host="127.0.0.1", port=port)
    except (OSError, OverflowError, ValueError) as error:
        raise UsageError(f"Port {port} cannot be used: {error}. Try another --port.") from None
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    address = f"http://127.0.0.1:{server.effective_port}/?token={token}"  # type: ignore[union-attr]
    print(f"Mark at {address}\nEach action is saved at once. Press Ctrl-C to stop.", flush=True)
    if opens_browser:
        webbrowser.open(address)
    server.run()  # Until Ctrl-C.


def _merge_all(folder: Folder, copies: list[Path]) -> list[str]:
    folder.publish()
    before = load_graded(folder.path).results
    for copy in copies:
        print(one_line(_merge(folder, copy)))
    warnings, course = folder.publish(), folder.course
    changed = [*changes(before, load_graded(folder.path).results, course, course)]
    return [*["Marks that changed:"] * bool(changed), *changed, *warnings]


def _merge(folder: Folder, copy: Path) -> str:
    home = copy.parent if copy.name == store.FILE_NAME else copy
    if not (home / store.FILE_NAME).is_file():
        raise UsageError(f"{copy} has no {store.FILE_NAME}. Name a copy of the graded folder.")
    if (home / RESULTS).is_file():
        theirs, ours = load_graded(home).settings.course, folder.course
        if (theirs.title, theirs.marked) != (ours.title, ours.marked):
            raise UsageError(f"{copy} holds the marks for another course or stage.")
    marks = store.Store(home)
    if scale_of(marks) not in (None, scale_of(folder.store)):
        raise UsageError(f"{copy} has other points for each question. Grade it again first.")
    new = [each for each in marks.actions.values() if each.id not in folder.store.actions]
    folder.store.add(new)
    folder.refresh()
    clashes = sum(store.is_clash(folder.store.current(key)) for key in {each.key for each in new})
    said = f"Brought in {counted(len(new), 'action')} from {copy}."
    said += f" {clashes} clash with yours: `cardlab mark` shows both sides." * bool(clashes)
    for sheet in sorted(home.glob("[Mm]arks.*")):
        own = folder.path / sheet.name
        if not own.is_file() or own.read_bytes() != sheet.read_bytes():
            said += f" Its {sheet.name} differs from yours, and was not merged."
    return said
