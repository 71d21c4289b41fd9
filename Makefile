PYTHON ?= python3
BIN := .venv/bin
export DAGSTER_DISABLE_TELEMETRY := 1

.PHONY: demo install dev test test-slow lint docs bench constraints

demo: install
	$(BIN)/oca demo

install: .venv/.installed
dev: .venv/.dev

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -e .
	touch $@

.venv/.dev: pyproject.toml constraints.txt Makefile | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -e '.[dev,cluster,dbt,search]'
	# The client that BI tools and R ship, which a test opens the catalog with.
	$(BIN)/python -m pip install --quiet --upgrade --no-deps --target .venv/duckdb-1.4 'duckdb==1.4.*'
	# The newest client that MotherDuck accepts, which tests open the export and run dbt with.
	$(BIN)/python -m pip install --quiet --upgrade --no-deps --target .venv/duckdb-1.5 'duckdb==1.5.6'
	touch $@ .venv/.installed

test: dev
	$(BIN)/pytest -q -n auto --dist worksteal -m 'not slow'

# These start servers, a browser or real processes, or build homes of their own.
test-slow: dev
	$(BIN)/pytest -q -n 3 --dist loadgroup -m slow

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy

docs: dev
	$(BIN)/python -m oca_assets_tests.defs.test_graph
	$(BIN)/python -m oca_assets_tests.defs.test_code_versions
	$(BIN)/python -m oca_assets_tests.docs.dictionary > docs/data-dictionary.md
	$(BIN)/python -m oca_assets_tests.docs.settings_page > docs/settings.md

bench: dev
	$(BIN)/python -m oca_assets_tests.benchmark $(ARGS)

# Pins what .venv holds now. Use a new .venv to upgrade.
constraints:
	$(BIN)/python -m pip list --format=freeze --exclude-editable --exclude pip --exclude setuptools > constraints.txt
