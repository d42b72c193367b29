PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench endurance packaging recording

run: .venv/installed
	$(BIN)/charrnn-tui $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PYTHONPATH=.typecheck $(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32

bench: .venv/installed-dev
	$(BIN)/python -m tests.bench $(ARGS)

endurance: .venv/installed-dev
	$(BIN)/python -m tests.endurance kill stress

packaging: .venv/installed-dev
	bash .ci/packaging

recording: .venv/installed-dev
	$(BIN)/python docs/record.py

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -c constraints.txt -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -c constraints.txt -e '.[dev]'
	touch $@
