# Each target sets up .venv first, with the versions in constraints.txt.
PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PIP := $(BIN)/python -m pip
INSTALL := $(PIP) install --quiet --constraint constraints.txt --editable

.PHONY: tournament test lint notebooks workbench

tournament: .venv/has-core
	$(BIN)/bigday-sim tournament --games 1M --out results/first

test: .venv/has-dev
	$(BIN)/python -m pytest --numprocesses auto --dist loadfile -rfEs

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

notebooks: .venv/has-notebooks
	$(BIN)/jupyter lab notebooks

workbench: .venv/has-workbench
	$(BIN)/bigday-sim workbench

EXTRAS_dev := [dev,dask,rl,workbench]
EXTRAS_notebooks := [notebooks]
EXTRAS_workbench := [workbench]

.venv/has-%: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(INSTALL) ".$(EXTRAS_$*)"
	@$(BIN)/python -c "open('$@', 'w').close()"

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv
