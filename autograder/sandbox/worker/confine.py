"""Kernel confinement on Linux: resource limits, Landlock for files, seccomp for all the rest.

Landlock alone leaves chmod, signals, UDP and Unix sockets open, hence the pair. A worker may
import only the standard library, so both are reached through ctypes.
"""

import ctypes
import errno
import os
import resource
import signal
import stat
import struct
import sys
from functools import cache
from pathlib import Path

from .guard import PACKAGE_FOLDERS

_libc = ctypes.CDLL(None, use_errno=True)

# Landlock's system calls have the same numbers on every common architecture.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE = 2, 4, 8, 16, 32
_MAKE_DIR, _MAKE_FILE, _TRUNCATE = 128, 256, 1 << 14
_READ = _READ_FILE | _READ_DIR
_CHANGE = _WRITE_FILE | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE | _TRUNCATE

_SET_PARENT_DEATH_SIGNAL, _SET_SECCOMP, _SET_NO_NEW_PRIVILEGES = 1, 22, 38
_SECCOMP_FILTER_MODE, _ALLOW, _FAIL_WITH = 2, 0x7FFF0000, 0x00050000
_AT_MOST, _EQUALS, _MASKED_EQUALS = 3, 4, 7
_CLONE_THREAD, _DUPLICATE_CLOSE_ON_EXEC = 0x10000, 1030

_NOBODY = 65534
_ALLOWED_CALLS = """
    read readv pread64 write writev pwrite64 close lseek _llseek dup dup2 dup3 ftruncate fsync
    stat lstat fstat newfstatat statx stat64 lstat64 fstat64 fstatat64 access faccessat faccessat2
    readlink readlinkat getcwd chdir getdents getdents64 mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2 mmap mmap2 munmap mremap mprotect madvise brk futex futex_time64
    set_robust_list rseq rt_sigaction rt_sigprocmask rt_sigreturn sigreturn sigaltstack
    restart_syscall clock_gettime clock_gettime64 clock_getres gettimeofday time times getrusage
    nanosleep clock_nanosleep select pselect6 poll ppoll pause sched_yield sched_getaffinity
    getrandom getpid gettid getuid geteuid getgid getegid uname exit exit_group
"""


class _Comparison(ctypes.Structure):
    _fields_ = (
        ("argument", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("first", ctypes.c_uint64),
        ("second", ctypes.c_uint64),
    )


class _Filter(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def prepare() -> None:
    """Do once, in the fork server, the work that is the same for every worker."""
    _shared_rules()
    _seccomp_program()


def apply(scratch: str, memory: int, file_size: int) -> list[str]:
    """Confine this process for good, and name the protections that took hold."""
    _prctl(_SET_NO_NEW_PRIVILEGES, 1)
    with open("/proc/self/statm") as sizes:
        already_mapped = int(sizes.read().split()[0]) * resource.getpagesize()
    for limit, wanted in (
        (resource.RLIMIT_AS, already_mapped + memory),
        (resource.RLIMIT_FSIZE, file_size),
        (resource.RLIMIT_NOFILE, 64),
        (resource.RLIMIT_CORE, 0),
    ):
        hard = resource.getrlimit(limit)[1]
        value = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(limit, (value, value))
    active = {"rlimits": True, "landlock": _landlock(scratch)}
    active["run as nobody"] = not active["landlock"] and _give_up_root(scratch)
    _prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)  # A change of user would clear this.
    active["seccomp"] = _seccomp()
    return [name for name, took_hold in active.items() if took_hold]


def _give_up_root(scratch: str) -> bool:
    """Without Landlock, file permissions are the only wall, and they do not stop root."""
    needed = {*Path(os.__file__).parents, *Path(scratch).parents}
    if os.geteuid() != 0 or not all(folder.stat().st_mode & stat.S_IXOTH for folder in needed):
        return False
    try:
        for path in (Path(scratch), *Path(scratch).iterdir()):
            os.chown(path, _NOBODY, _NOBODY)
        os.setgroups([])
        os.setgid(_NOBODY)
        os.setuid(_NOBODY)
    except OSError:
        return False
    return True


def _prctl(option: int, value: int, pointer: object = None) -> bool:
    return bool(_libc.prctl(option, ctypes.c_ulong(value), pointer, None, None) == 0)


def _landlock(scratch: str) -> bool:
    version = _libc.syscall(_CREATE_RULESET, None, None, 1)
    if version < 1:
        return False
    handled = (1 << {1: 13, 2: 14}.get(version, 15)) - 1
    ruleset = _libc.syscall(_CREATE_RULESET, struct.pack("Q", handled), ctypes.c_size_t(8), None)
    if ruleset < 0:
        return False
    for path, access in (*_shared_rules(), (scratch, _READ | _CHANGE)):
        handle = os.open(path, os.O_PATH)
        _libc.syscall(_ADD_RULE, ruleset, 1, struct.pack("=Qi", access & handled, handle), None)
        os.close(handle)
    restricted = _libc.syscall(_RESTRICT_SELF, ruleset, None) == 0
    os.close(ruleset)
    return bool(restricted)


@cache
def _shared_rules() -> list[tuple[str, int]]:
    """Allow the standard library, but no installed package: one of those holds the answers."""
    rules = [(os.devnull, _READ_FILE | _WRITE_FILE), ("/etc/ld.so.cache", _READ_FILE)]
    for folder in filter(os.path.isdir, sys.path):
        entries = list(os.scandir(folder))
        if not any(entry.name in PACKAGE_FOLDERS for entry in entries):
            rules.append((folder, _READ))
            continue
        rules.append((folder, _READ_DIR))
        rules += [(e.path, _READ_FILE) for e in entries if e.name not in PACKAGE_FOLDERS]
    with open("/proc/self/maps") as maps:
        libraries = {os.path.dirname(line.split()[-1]) for line in maps if "/libc." in line}
    for folder in libraries:  # What the standard library's C modules link to.
        if not any(name.startswith("python") for name in os.listdir(folder)):
            rules.append((folder, _READ_FILE))
    return [(path, access) for path, access in rules if os.path.exists(path)]


def _seccomp() -> bool:
    program = _seccomp_program()
    pointer = ctypes.byref(_Filter(len(program) // 8, program))
    return bool(program) and _prctl(_SET_SECCOMP, _SECCOMP_FILTER_MODE, pointer)


@cache
def _seccomp_program() -> bytes:
    """Have libseccomp compile an allowlist for this machine. Empty if it is not installed."""
    try:
        library = ctypes.CDLL("libseccomp.so.2")
    except OSError:
        return b""
    library.seccomp_init.restype = ctypes.c_void_p
    context = ctypes.c_void_p(library.seccomp_init(_FAIL_WITH | errno.EACCES))

    def rule(name: str, *condition: int, action: int = _ALLOW) -> None:
        number = library.seccomp_syscall_resolve_name(name.encode())
        if number >= 0:  # Not every architecture has every call.
            comparison = ctypes.byref(_Comparison(*condition))
            count = 1 if condition else 0
            library.seccomp_rule_add_array(context, action, number, count, comparison)

    for name in _ALLOWED_CALLS.split():
        rule(name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Older Landlock would let a read-only open truncate a file.
        rule(name, flags, _MASKED_EQUALS, os.O_TRUNC, 0)
        rule(name, flags, _MASKED_EQUALS, os.O_ACCMODE, os.O_WRONLY)
        rule(name, flags, _MASKED_EQUALS, os.O_ACCMODE, os.O_RDWR)
    # fcntl's higher commands can aim a signal at another process.
    rule("fcntl", 1, _AT_MOST, 4)
    rule("fcntl", 1, _EQUALS, _DUPLICATE_CLOSE_ON_EXEC)
    rule("prlimit64", 2, _EQUALS, 0)
    # Threads, but no processes. clone3 hides its flags, so libc is sent back to clone.
    rule("clone", 0, _MASKED_EQUALS, _CLONE_THREAD, _CLONE_THREAD)
    rule("clone3", action=_FAIL_WITH | errno.ENOSYS)

    reading, writing = os.pipe()
    exported = library.seccomp_export_bpf(context, writing) == 0
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        return pipe.read() if exported else b""
