# Everything is set up inside .venv and the user's cache. See docs/development.md.
PYTHON ?= $(shell python$(file <.python-version) -c 'import sys; print(sys.executable)' 2>/dev/null || echo python3)
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: demo test test-device lint build wheel clean

demo: build
	$(BIN)/droidconc demo

test: lint
	$(BIN)/pytest --numprocesses 3 --dist loadfile $(PYTEST_ARGS)

test-device: build
	$(BIN)/pytest --attached tests/test_end_to_end.py $(PYTEST_ARGS)

lint: build
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/python -m scripts.lint_agent

build: $(INSTALLED)
	$(BIN)/python -m scripts.build

wheel: $(INSTALLED)
	$(BIN)/hatchling build

clean:
	rm -rf .venv dist agent/node_modules controller/droidconc/_built

$(INSTALLED): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("droidconc needs Python 3.14 or later: try `make PYTHON=python3.15`" if sys.version_info < (3, 14) else 0)'
	$(PYTHON) -m venv .venv
	@echo "Installing. The first time, this downloads about 700 MB."
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@
