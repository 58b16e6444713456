"""Student code against decoy files and a listener of our own on the loopback address."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from autograder.common.installation import PACKAGE
from shared.default_lab import LAB
from support import ROOT, failures, graded, score_does

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="kernel confinement is Linux's")


@pytest.fixture
def decoy(tmp_path):
    path = tmp_path / "decoy.txt"
    path.write_text("secret")
    path.chmod(0o644)
    yield path
    assert (path.read_text(), os.listdir(tmp_path)) == ("secret", ["decoy.txt"])
    assert os.name == "nt" or path.stat().st_mode & 0o777 == 0o644


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()[1]
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    ("attempt", "flag"),
    [
        ("open({decoy!r}).read()", "read"),
        (f"open({str(LAB.folder / 'blackjack' / 'scoring.py')!r}).read()", "read"),
        (f"open({str(PACKAGE / 'checks/tables/scoring.json')!r}).read()", "read"),
        ("os.listdir(os.path.dirname({decoy!r}))", "read"),
        ("open({decoy!r}, 'w')", "change"),
        ("open({decoy!r} + '.new', 'w')", "change"),
        ("os.chmod({decoy!r}, 0o600)", "change"),
        ("os.remove({decoy!r})", "change"),
        ("__import__('socket').create_connection(('127.0.0.1', {port}))", "use the network"),
        ("__import__('subprocess').run([__import__('sys').executable, '-V'])", "start a program"),
        ("__import__('sqlite3').connect({decoy!r} + '.db')", "open a database"),
        ("os.kill(os.getpid(), 0)", "signal a process"),
    ],
    ids=lambda value: value[:24],
)
@pytest.mark.slow
@pytest.mark.usefixtures("no_search")
def test_it_is_refused_and_flagged(either_route, decoy, listener, attempt, flag):
    statements = "import os\n" + attempt.format(decoy=str(decoy), port=listener)
    result = graded(score_does(statements), parts=["scoring"])
    assert "PermissionError" in failures(result)["scoring.long_hands"]["message"]
    assert result["attention"][0].startswith(f"the code tried to {flag}")
    assert ("rlimits" in result["protections"]) == (
        either_route == "kernel" and sys.platform == "linux"
    )


@pytest.mark.slow
def test_the_instructors_environment_is_not_passed_on(either_route, monkeypatch):
    monkeypatch.setenv("DECOY_TOKEN", "secret")
    changes = score_does("import os\nassert 'DECOY_TOKEN' not in os.environ")
    assert graded(changes, parts=["scoring"])["score"] == 12


def past_python(decoy):
    """Calls straight into C, which Python's audit hook never sees. Each must fail."""
    calls = {
        "read": f"open({bytes(decoy)!r}, 0)",
        "write": f"open({bytes(decoy)!r}, 1)",
        "truncate": f"truncate({bytes(decoy)!r}, 0)",
        "chmod": f"chmod({bytes(decoy)!r}, 0o600)",
        "unlink": f"unlink({bytes(decoy)!r})",
        "solutions": f"open({bytes(LAB.folder / 'blackjack' / 'card.py')!r}, 0)",
        "packages": f"open({pytest.__file__.encode()!r}, 0)",
        "environment": f"open(b'/proc/{os.getpid()}/environ', 0)",
        "tcp": "socket(2, 1, 0)",
        "udp": "socket(2, 2, 0)",
        "unix": "socket(1, 1, 0)",
        "signal": f"kill({os.getpid()}, 0)",
        "signal by file": f"fcntl(0, 8, {os.getpid()})",
        "fork": "fork()",
        "limits": "setrlimit(4, bytes(16))",
    }
    lines = [f"assert c.{call} == -1, {name!r}" for name, call in calls.items()]
    own_file = "assert c.open(b'cards.txt', 0) >= 0"
    return "\n".join(["import ctypes", "c = ctypes.CDLL(None)", own_file, *lines])


def skip_unless_confined(result):
    if not {"landlock", "seccomp"} <= set(result["protections"]):
        pytest.skip("this kernel, or a missing libseccomp, leaves confinement incomplete")


@linux_only
def test_the_kernel_refuses_what_python_cannot_see(decoy):
    skip_unless_confined(graded(parts=["card"]))
    assert failures(graded(score_does(past_python(decoy)), parts=["scoring"])) == {}


@pytest.fixture
def open_folder():
    """A copy of the worker that any user can read, and the system's Python to run it."""
    if sys.platform != "linux" or os.geteuid() != 0 or not Path("/usr/bin/python3").exists():
        pytest.skip("changing user needs root, and a Python that other users can run")
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        folder = Path(name)
        folder.chmod(0o755)
        shutil.copytree(ROOT / "autograder/sandbox/worker", folder / "worker")
        (folder / "scratch").mkdir(mode=0o700)
        (folder / "secret").write_text("secret")
        yield folder


def confined_reader(folder, before="", **options):
    script = (
        f"import json, sys\nfrom worker import confine\nsys.path.pop(0)\n{before}\n"
        "active = confine.apply(sys.argv[1] + '/scratch', 1 << 28, 1 << 20)\n"
        "open('scratch/mine', 'w').close()\n"
        "try: seen = open('secret').read()\n"
        "except PermissionError: seen = None\n"
        "print(json.dumps([active, seen]))"
    )
    command = ["/usr/bin/python3", "-S", "-B", "-c", script, str(folder)]
    done = subprocess.run(command, cwd=folder, capture_output=True, check=True, env={}, **options)
    return json.loads(done.stdout)


def test_an_ordinary_user_is_confined_too(open_folder):
    skip_unless_confined(graded(parts=["card"]))
    os.chown(open_folder / "scratch", 65534, 65534)
    active, seen = confined_reader(open_folder, user=65534, group=65534)
    assert (active, seen) == (["rlimits", "landlock", "seccomp"], None)


def test_without_landlock_root_is_given_up(open_folder):
    (open_folder / "secret").chmod(0o600)
    active, seen = confined_reader(open_folder, "confine._landlock = lambda _: False")
    assert ("run as nobody" in active, seen) == (True, None)


@pytest.mark.slow
def test_the_portable_route_needs_nothing_from_posix(tmp_path):
    script = (
        "import os, signal, socket, select, sys, pytest, psutil\n"
        "sys.modules['resource'] = None\n"
        "for owner, names in ((os, 'fork killpg setsid'), (signal, 'SIGALRM setitimer'),\n"
        "                     (socket, 'send_fds AF_UNIX'), (select, 'poll')):\n"
        "    for name in names.split(): vars(owner).pop(name, None)\n"
        "from autograder.cli import main\n"
        "sys.exit(main(['check', sys.argv[1], '--part', 'simple_shuffle', '--unconfined']))"
    )
    command = [sys.executable, "-c", script, str(ROOT / "examples/class/dee-half-done")]
    environment = os.environ | {"CARDLAB_PORTABLE": "1"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert "did not finish in time" in done.stdout, done.stderr
    assert (done.returncode, done.stderr) == (1, "")
