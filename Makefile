# Each target sets up .venv with what it needs. The README has the same steps for Windows.
PYTHON ?= python3
BIN := .venv/bin
NODE := frontend/node_modules/.package-lock.json

.PHONY: demo test test-quick test-all test-windows lint frontend browser-demo benchmark mutation

demo: .venv/core
	$(BIN)/cardlab grade examples/class --out graded

browser-demo: .venv/core
	$(BIN)/cardlab release --out release
	$(BIN)/python -m http.server --bind 127.0.0.1 --directory release/web

# Without npm and Chromium, the tests of the browser edition are skipped.
test: .venv/dev $(if $(shell command -v npm),$(NODE))
	$(BIN)/python -m pytest -n auto --dist worksteal

test-quick: .venv/dev
	$(BIN)/python -m pytest -n auto --dist worksteal -m "not slow and not thorough"

# Also the long tests that would take CI past half an hour.
test-all: .venv/dev $(NODE)
	$(BIN)/python -m pytest -n auto --dist worksteal -m ""

# Windows CPython under Wine, on x86-64 Debian. Needs micromamba, and 1 GB in WINDOWS.
WINDOWS ?= $(HOME)/.cache/cardlab-windows
test-windows: .venv/dev
	tests/windows/windows-python.sh "$(WINDOWS)" $$($(BIN)/python tests/windows/requirements.py)
	CARDLAB_WINDOWS_PYTHON="$(WINDOWS)/python" $(BIN)/python -m pytest tests/windows

lint: .venv/dev $(NODE)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	cd solutions && ../$(BIN)/mypy --strict --no-warn-return-any --explicit-package-bases blackjack lesson/warmups
	$(BIN)/lint-imports --no-cache
	$(BIN)/cardlab build --check
	npm --prefix frontend run --silent lint

frontend: $(NODE)
	npm --prefix frontend run --silent format
	npm --prefix frontend run --silent build

$(NODE): frontend/package-lock.json
	npm --prefix frontend ci --silent

# REAL is the zip of real students' programs that docs/benchmarks.md describes.
benchmark: .venv/dev $(NODE)
	$(BIN)/python -m benchmarks $(if $(REAL),--real "$(REAL)")

mutation: .venv/mutation
	$(BIN)/python -m benchmarks.mutation

.venv/core: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -e .
	@touch $@

.venv/dev .venv/mutation: .venv/%: .venv/core
	$(BIN)/python -m pip install --quiet -e ".[$*]"
	@touch $@
