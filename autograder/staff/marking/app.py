"""The marking page's routes, and who may use them."""

import getpass
import mimetypes
import secrets
import threading
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, render_template, request, send_file

from autograder.common.errors import UsageError
from autograder.staff.marking import values, views
from autograder.staff.marking.folder import Folder
from autograder.staff.marks.store import Key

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


def create_app(folder: Folder, token: str) -> Flask:
    # The Windows registry may call these plain text, which the browser would then refuse to use.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app, lock = Flask(__name__), threading.Lock()
    app.config["MAX_CONTENT_LENGTH"] = 100_000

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
                    folder.refresh()
                    return route(**arguments)
                except UsageError as error:
                    return {"error": str(error)}, 409
                except (LookupError, TypeError, ValueError, AttributeError):
                    return {"error": "That is not in this class any more. Reload the page."}, 400

        return guarded

    @app.get("/")
    def page() -> str:
        course = folder.course
        title = course.title + (f": {course.stage.name}" if course.stage else "")
        return render_template("mark.html", title=title, token=token, user=_user())

    @app.get("/people")
    @up_to_date
    def people() -> Any:
        return {**views.overview(folder), "people": views.people(folder)}

    @app.get("/view/<topic>")
    @up_to_date
    def view(topic: str) -> Any:
        """`topic` is a question's number, or "flags". `move` is a step, or "open"."""
        at, size = folder.places.get(request.args.get("student", ""), -1), len(folder.results)
        waiting = folder.flagged if topic == "flags" else folder.unmarked[int(topic)]
        if (move := request.args.get("move", "0")) == "open":
            onwards = ((at + step) % size for step in range(1, size + 1) if waiting)
            at = next((place for place in onwards if place in waiting), max(at, 0))
        else:
            at = min(max(at + int(move), 0), size - 1)
        if topic == "flags":
            return views.code_view(folder, at)
        return views.answer_view(folder, at, int(topic))

    @app.post("/set")
    @up_to_date
    def set_value() -> Any:
        given = request.get_json()
        key = Key(*map(str, given["key"]))
        value, basis = values.to_store(folder, key, given["value"], values.text(given["basis"]))
        folder.store.record(key, value, list(given["seen"]), basis, _marker())
        return {}

    @app.post("/undo")
    @up_to_date
    def undo() -> Any:
        return {"key": folder.store.undo(_marker())}

    @app.post("/publish")
    @up_to_date
    def publish() -> Any:
        confirmed = tuple(map(str, request.get_json()["confirmed"]))
        who = _marker() if confirmed else ""
        warnings = folder.publish(confirmed)
        for student in confirmed:
            folder.store.record(Key("kept", student, ""), True, [], "", who)
        return {"warnings": warnings}

    @app.get("/document/<int:number>")
    @up_to_date
    def document(number: int) -> Any:
        result = folder.results[folder.places[request.args["student"]]]
        path = (folder.path / "files" / result["page"] / result["documents"][number]).absolute()
        if not path.is_file():
            raise UsageError(f"{path} is missing. Run `grade` again.")
        kind = _SHOWN.get(Path(path).suffix)
        name = f"answers{path.suffix}"  # Its own name could give the student's away.
        return send_file(path, kind or "application/octet-stream", not kind, name)

    return app


def _marker() -> str:
    return values.text(request.get_json()["who"], "Your name")[:60]


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "marker"
