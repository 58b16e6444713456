"""Runs the worker as CPython for WASI, under wasmtime, with no access to this machine at all.

`guest/` runs inside it, and `engine.py` in a child process. Staff alone have this package.
"""
