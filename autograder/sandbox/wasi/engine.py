"""A child process that holds wasmtime, so that a crash of the engine ends nothing else.

Run as a script: `engine.py serve GUEST`, or `engine.py compile COMPONENT GUEST`. To serve, it reads
pickled calls from the grader, and writes a pickled answer to each. It imports nothing of ours.
"""

import os
import pickle
import sys
import threading
import time
from pathlib import Path
from typing import Any

import wasmtime
from wasmtime import _ffi, component

_MEGABYTE = 1 << 20
_WASM_STACK = 16 * _MEGABYTE  # Freeing a chain of nodes takes a frame for each.
_OWN_MEMORY = 96 * _MEGABYTE  # The guest starts with a little less than this.
_LONGEST_REPLY = 8 * _MEGABYTE
_MOST_REFUNDED = 40_000_000_000  # Fuel, for one worker's imports from the standard library.
OVERRAN = 70  # The exit code, when a call goes on far longer than its fuel should last.


class _Ended(Exception):
    """Raised in a function that the guest has called, which ends that instance."""


def _engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    config.consume_fuel = True
    config.max_wasm_stack = _WASM_STACK
    # wasmtime refuses a stack larger than this one, for which its Python package has no setting.
    _ffi.wasmtime_config_async_stack_size_set(config.ptr(), 2 * _WASM_STACK)
    if sys.platform == "darwin":
        config.macos_use_mach_ports = False
    return wasmtime.Engine(config)


class _Instance:
    def __init__(self, store: wasmtime.Store, function: component.Func) -> None:
        self.store, self.function, self.refunded = store, function, 0


class _Server:
    def __init__(self, path: str) -> None:
        self._engine = _engine()
        if sys.platform == "win32":  # There a mapped file is locked, and Wine cannot map this one.
            self._guest = component.Component.deserialize(self._engine, Path(path).read_bytes())
        else:  # Engines then share its pages.
            self._guest = component.Component.deserialize_file(self._engine, path)
        self._linker = component.Linker(self._engine)
        self._linker.add_wasip2()
        self._linker.allow_shadowing = True
        with self._linker.root() as root:
            root.add_func("send", self._send)
            for name in self._guest.type.imports(self._engine):
                if name.startswith("wasi:clocks/monotonic-clock@"):
                    with root.add_instance(name) as clock:
                        clock.add_func("now", lambda _: time.monotonic_ns())
                        clock.add_func("resolution", lambda _: 1000)
                        clock.add_func("subscribe-instant", self._wait)
                        clock.add_func("subscribe-duration", self._wait)
        self._instances: dict[int, _Instance] = {}
        self.deadline: float | None = None  # In this process's CPU time.

    def serve(self) -> None:
        calls, answers = sys.stdin.buffer, sys.stdout.buffer
        while True:
            try:
                ended, number, *call = pickle.load(calls)
            except EOFError:  # The grader has gone.
                return
            for each in ended:
                self._drop(each)
            pickle.dump(self._call(number, *call), answers)
            answers.flush()

    def _drop(self, number: int) -> None:
        if instance := self._instances.pop(number, None):
            instance.store.close()

    def _new_instance(self, memory: int) -> _Instance:
        store = wasmtime.Store(self._engine)
        store.set_wasi(wasmtime.WasiConfig())  # No folder, network, variable or stream.
        # With room to spare, so that the worker can stop a chain of objects before it is full.
        store.set_limits(memory_size=_OWN_MEMORY + memory * 3 // 2)
        store.set_fuel(1 << 40)
        function = self._linker.instantiate(store, self._guest).get_func(store, "call")
        assert function is not None
        return _Instance(store, function)

    def _call(
        self, number: int, memory: int, action: str, data: str, fuel: int, seconds: float
    ) -> tuple[str, str, list[str], int]:
        """How it ended, its reply or the error, the lines that it sent, and the fuel used."""
        if number not in self._instances:
            self._instances[number] = self._new_instance(memory)
        instance = self._instance = self._instances[number]
        self._lines: list[str] = []
        self._size = 0
        self._fuel_at_import: int | None = None
        instance.store.set_fuel(fuel)
        self.deadline = time.process_time() + seconds
        try:
            reply = instance.function(instance.store, action, data)
            instance.function.post_return(instance.store)
            ending = "answered" if len(reply) <= _LONGEST_REPLY else "garbled"
        except _Ended as ended:
            ending, reply = str(ended), ""
        except (wasmtime.WasmtimeError, wasmtime.Trap) as error:
            reply = str(error).strip().rpartition("\n")[2].strip()
            ending = "cpu" if not instance.store.get_fuel() else "trapped"
            ending = "exit" if "Exited with" in str(error) else ending
        self.deadline = None
        used = fuel - instance.store.get_fuel()
        if ending != "answered":
            self._drop(number)
        return ending, reply[:_LONGEST_REPLY], self._lines, used

    def _send(self, store: Any, line: str) -> None:
        self._size += len(line) + 100
        if self._size > _LONGEST_REPLY:
            raise _Ended("garbled")
        if line.startswith('{"library":'):
            self._note_import(has_begun="true" in line)
            return
        self._lines.append(line)
        if line.startswith(('{"endless":', '{"stop":')):
            raise _Ended("stopped")

    def _note_import(self, has_begun: bool) -> None:
        """Natively the library is compiled already, so its import is not paid for here."""
        instance, fuel = self._instance, self._instance.store.get_fuel()
        room = _MOST_REFUNDED - instance.refunded
        if has_begun and self._fuel_at_import is None:
            self._fuel_at_import = fuel
            instance.store.set_fuel(fuel + room)
        elif not has_begun and self._fuel_at_import is not None:
            spent = self._fuel_at_import + room - fuel
            instance.refunded += min(spent, room)
            instance.store.set_fuel(min(fuel, self._fuel_at_import))
            self._fuel_at_import = None

    def _wait(self, *_: object) -> None:
        """Nothing else runs in the guest, so nothing could end a wait."""
        raise _Ended("waiting")


def _serve(path: str) -> None:
    server = _Server(path)
    threading.stack_size(_WASM_STACK + 8 * _MEGABYTE)
    serving = threading.Thread(target=server.serve, daemon=True)
    serving.start()
    while serving.is_alive():
        serving.join(0.5)
        if (deadline := server.deadline) and time.process_time() > deadline:
            os._exit(OVERRAN)
    os._exit(0)


if __name__ == "__main__":
    if sys.argv[1] == "compile":
        compiled = component.Component.from_file(_engine(), sys.argv[2])
        Path(sys.argv[3]).write_bytes(compiled.serialize())
    else:
        _serve(sys.argv[2])
