PYTHON ?= python3
BIN := .venv/bin
INSTALL ?= $(BIN)/python -m pip install --quiet
TYPES := types-linux types-win32 types-darwin

.PHONY: demo test lint $(TYPES)

demo: .venv/.product
	$(BIN)/rubricate demo

test: .venv/.tools
	$(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadfile

lint: $(TYPES)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports

$(TYPES): types-%: .venv/.tools
	$(BIN)/mypy --platform $* --cache-dir .mypy_cache/$*

# An environment that `uv run` made has no pip, and is replaced.
.venv/.product: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("rubricate needs Python 3.11 or later: try make PYTHON=python3.12" if sys.version_info < (3, 11) else 0)'
	test -x $(BIN)/pip || $(PYTHON) -m venv --clear .venv
	$(INSTALL) --editable .
	touch $@

.venv/.tools: .venv/.product
	$(INSTALL) --editable '.[dev]'
	touch $@
