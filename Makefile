# The first of these that is Python 3.11 or later. Those that have the pinned PyTorch come first.
CANDIDATES := python3.13 python3.12 python3.11 python3.14 python3 python /opt/homebrew/bin/python3
NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
PYTHON ?= $(shell for each in $(CANDIDATES); do $$each $(NEW_ENOUGH) && echo $$each && break; done)
DATA ?= ../shared
BIN := .venv/bin
CPU_INDEX := https://download.pytorch.org/whl/cpu
FROM_CPU_INDEX := --disable-pip-version-check --index-url $(CPU_INDEX)

.PHONY: run test lint bench endurance packaging recording english-ready europe-ready names-ready environment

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

english-ready europe-ready names-ready: .venv/installed
	$(BIN)/python -m charrnn.engine.api.build_starter $@ $(DATA)

# Made again if its Python is too old, or went away in an upgrade.
environment:
	@$(BIN)/python $(NEW_ENOUGH) && $(BIN)/python -c 'import pip' 2>/dev/null || { \
	  test -n "$(PYTHON)" || { echo "This needs Python 3.11 or later: get it from python.org, or with 'brew install python' or your package manager." >&2; exit 1; }; \
	  $(PYTHON) -m venv --clear .venv; }

.venv/pyvenv.cfg: environment ;

# On Linux the ordinary PyTorch brings several GB of CUDA, which only an NVIDIA GPU can use.
# Only PyTorch itself comes from its own index, and that has 10 seconds to answer.
.venv/cpu-torch: constraints.txt .venv/pyvenv.cfg
	@if [ "$$(uname -s)" = Linux ] && [ ! -e /dev/nvidia0 ] && ! nvidia-smi -L >/dev/null 2>&1; then \
	  timeout 10 $(BIN)/pip index versions torch --retries 0 $(FROM_CPU_INDEX) >/dev/null 2>&1 && { \
	    $(BIN)/pip install --no-deps -c constraints.txt torch $(FROM_CPU_INDEX) || \
	    $(BIN)/pip install --no-deps torch $(FROM_CPU_INDEX); } || \
	  echo "Could not get PyTorch's CPU build. Installing the ordinary one, which is larger."; fi
	@touch $@

# The pinned versions have no wheels for the newest Python or an older macOS. There, any that fit will do.
.venv/installed: pyproject.toml .venv/cpu-torch
	$(BIN)/pip install -c constraints.txt -e . || $(BIN)/pip install -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -c constraints.txt -e '.[dev]' || $(BIN)/pip install -e '.[dev]'
	touch $@
