# Each target sets up .venv with what it needs. The README has the same steps for Windows.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-quick test-windows lint benchmark mutation

demo: .venv/core
	$(BIN)/cardlab grade examples/class --out graded

test: .venv/dev
	$(BIN)/python -m pytest -n auto

test-quick: .venv/dev
	$(BIN)/python -m pytest -n auto -m "not slow"

# Windows CPython under Wine, on x86-64 Debian. Needs micromamba, and 1 GB in WINDOWS.
WINDOWS ?= $(HOME)/.cache/cardlab-windows
test-windows: .venv/dev
	tests/windows/windows-python.sh "$(WINDOWS)" $$($(BIN)/python tests/windows/requirements.py)
	CARDLAB_WINDOWS_PYTHON="$(WINDOWS)/python" $(BIN)/python -m pytest tests/windows

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/cardlab build --check

benchmark: .venv/dev
	$(BIN)/python -m benchmarks

mutation: .venv/mutation
	$(BIN)/python -m benchmarks.mutation

.venv/core: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -e .
	@touch $@

.venv/dev .venv/mutation: .venv/%: .venv/core
	$(BIN)/python -m pip install --quiet -e ".[$*]"
	@touch $@
