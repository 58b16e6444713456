"""The marking page's routes, and who may use them."""

import mimetypes
import secrets
import threading
from collections.abc import Callable, Container
from functools import wraps
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, render_template, request, send_file
from werkzeug.exceptions import InternalServerError

from autograder.common.errors import UsageError
from autograder.common.escaping import counted
from autograder.staff.folder.sheet_marks import read_sheets
from autograder.staff.ledger.actions import Action, checksum
from autograder.staff.ledger.undo import Undone, undo
from autograder.staff.marking_page import settling, values, views
from autograder.staff.marking_page.anonymity import name_of
from autograder.staff.marking_page.live_class import FLAGS, HELD, LiveClass
from autograder.staff.marking_page.requests import NotInClass, entry, field, need, whole_number
from autograder.staff.marking_page.windows import Windows
from autograder.staff.marks.choices import described
from autograder.staff.marks.holds import label_of
from autograder.staff.pages.publish import publish

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; frame-ancestors 'none'; form-action 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
# Shown in the browser. Any other document is only ever a download.
_SHOWN = {
    ".pdf": "application/pdf", ".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg",
    ".gif": "image/gif", ".webp": "image/webp", ".txt": "text/plain",
}  # fmt: skip


def create_app(live: LiveClass, token: str) -> Flask:
    # The Windows registry may call these plain text, which the browser would then refuse to use.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app, lock, windows = Flask(__name__), threading.Lock(), Windows()
    app.config["MAX_CONTENT_LENGTH"] = 2_000_000

    @app.before_request
    def guard() -> None:
        """Another site could reach this port through the marker's own browser."""
        port = request.environ["SERVER_PORT"]
        hosts = (f"127.0.0.1:{port}", f"localhost:{port}")
        host = request.headers.get("Host")
        if host not in hosts or request.headers.get("Origin") not in (None, f"http://{host}"):
            abort(403, "This page answers only itself, on this computer.")
        if not secrets.compare_digest(request.args.get("token", "").encode(), token.encode()):
            abort(403, "Use the whole address that `cardlab mark` printed, with its token.")

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        if response.mimetype == "application/pdf":  # The browser's own viewer needs more.
            del response.headers["Content-Security-Policy"]
        return response

    def up_to_date(route: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(route)
        def guarded(**arguments: Any) -> Any:
            with lock:
                try:
                    live.refresh()
                    return route(**arguments)
                except UsageError as error:
                    return {"error": str(error)}, 409
                except NotInClass:
                    return {"error": "That is not in this class any more. Reload the page."}, 400

        return guarded

    @app.errorhandler(InternalServerError)
    def failed(error: InternalServerError) -> Any:
        """Flask has printed the traceback."""
        said = f"cardlab failed: {error.original_exception!r}. Its terminal has the details."
        return {"error": said}, 500

    @app.get("/")
    def page() -> str:
        course = live.course
        title = course.title + (f": {course.stage.name}" if course.stage else "")
        return render_template("mark.html", title=title, token=token)

    @app.get("/people")
    @up_to_date
    def people() -> Any:
        viewer = _viewer()
        everyone, name = views.people(live, viewer), windows.usual_name(viewer.window)
        return {**views.overview(live), "people": everyone, "marker": name}

    @app.get("/view/<topic>")
    @up_to_date
    def view(topic: str) -> Any:
        """`topic` is a question's number, "flags" or "held". `move` is a step, or "open"."""
        viewer = _viewer()
        if topic == HELD:
            windows.close(viewer.window)
            return {
                **views.overview(live),
                "kinds": settling.held_kinds(live, viewer.shows_names),
                "settled": settling.settled(live, viewer.shows_names),
            }
        need(live.results and topic in live.waiting)
        at, taken = (
            live.places.get(request.args.get("student", ""), -1),
            windows.taken(topic, viewer.window),
        )
        found = None
        if (move := request.args.get("move", "0")) == "open":
            found = _next_waiting(live, topic, at, taken, request.args.get("share", "1/1"))
            at = max(at, 0) if found is None else found
        else:
            at = min(max(at + whole_number(move), 0), len(live.results) - 1)
        student = live.results[at]["student"]
        if topic == FLAGS:
            shown = views.code_view(live, at, viewer)
        else:
            shown = views.answer_view(live, at, int(topic), viewer)
        windows.note(viewer.window, request.args.get("who", "")[:60], topic, student)
        return {
            **shown,
            "alsoOpenBy": taken.get(student),
            "isNoneLeft": move == "open" and found is None,
        }

    @app.post("/here")
    def here() -> Any:
        """A window is still open, or with no topic, has been closed."""
        given = request.args
        with lock:
            windows.note(
                _viewer().window,
                given.get("who", "")[:60],
                given.get("topic", ""),
                given.get("student", ""),
            )
        return {}

    @app.post("/set")
    @up_to_date
    def set_value() -> Any:
        who, window = _marker()
        live.folder.ledger.record(
            [values.change_for(live, request.get_json(), window)], who, window
        )
        return {}

    @app.post("/settle")
    @up_to_date
    def settle() -> Any:
        changes = settling.changes_to_settle(live, field(request.get_json(), "picks", list))
        live.folder.ledger.record(changes, *_marker())
        return {}

    @app.post("/undo")
    @up_to_date
    def undo_last() -> Any:
        undone = undo(live.folder.ledger, *_marker())
        first = undone.taken_back[0] if undone.taken_back else undone.left[0][0]
        return {"key": first.key, **_about_undo(live, undone)}

    @app.post("/publish")
    @up_to_date
    def publish_pages() -> Any:
        warnings = read_sheets(live.folder)
        return {"warnings": publish(live.folder, live.folder.finals(), warnings)}

    @app.get("/document/<int:number>")
    @up_to_date
    def document(number: int) -> Any:
        result = live.results[entry(live.places, request.args.get("student"))]
        need(number < len(result["documents"]))
        path = (
            live.folder.path / "files" / result["page"] / result["documents"][number]
        ).absolute()
        if not path.is_file():
            raise UsageError(f"{path} is missing. Run `grade` again.")
        kind = _SHOWN.get(Path(path).suffix)
        name = f"answers{path.suffix}"  # Its own name could give the student's away.
        return send_file(path, kind or "application/octet-stream", not kind, name)

    return app


def _viewer() -> views.Viewer:
    return views.Viewer(request.args.get("window", "")[:60], request.args.get("names") == "show")


def _marker() -> tuple[str, str]:
    """Their name and their window."""
    who = values.text(field(request.get_json(), "who"), "Your name")[:60]
    return who, _viewer().window or who


def _next_waiting(
    live: LiveClass, topic: str, at: int, taken: Container[str], share: str
) -> int | None:
    """A share such as 2/3 is the same third of the class in every copy of the folder."""
    own, count = map(whole_number, share.partition("/")[::2])
    need(count > 0)
    size, waiting = len(live.results), live.waiting[topic]
    for place in ((at + step) % size for step in range(1, size + 1) if waiting):
        student = live.results[place]["student"]
        if (
            place in waiting
            and student not in taken
            and int(checksum(student), 16) % count == own - 1
        ):
            return place
    return None


def _about_undo(live: LiveClass, undone: Undone) -> dict[str, str]:
    def what(action: Action) -> str:
        key, at = action.key, live.places.get(action.key.student)
        whose = "" if at is None else f" for {name_of(live.results[at], _viewer().shows_names)}"
        return f"{label_of(key)}{whose} ({described(key, action.value, live.rules)})"

    said = {"undid": "", "left": ""}
    if len(undone.taken_back) == 1:
        said["undid"] = f"Undid {what(undone.taken_back[0])}."
    elif undone.taken_back:
        said["undid"] = f"Undid {counted(len(undone.taken_back), 'decision')} made at once."
    if undone.left:
        action, other = undone.left[0]
        said["left"] = (
            f"{other} has since changed or used {what(action)}, so that was not undone. "
            "Undo again to go further back."
        )
    return said
