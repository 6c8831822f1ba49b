PYTHON ?= python3
BIN := .venv/bin
PIP_INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
CATALOG := locale/pt_BR/LC_MESSAGES/django.po

# Without cached bytecode, each process that starts would compile the project again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-quick chaos bench lint messages

run: .venv/.installed ## Start everything, with the demo shop
	@exec $(BIN)/balcao up --demo $(ARGS)

test: .venv/.installed-dev ## Run the tests on throwaway services
	$(BIN)/pytest --numprocesses=3 --dist=loadgroup --no-loadscope-reorder $(ARGS)

test-quick: ## Leave out the browser, the launcher and the exhaustive tests
	$(MAKE) test ARGS='-m "not launcher and not exhaustive" $(ARGS)'

chaos: .venv/.installed-dev ## Kill every process while customers write, on three random seeds
	$(BIN)/python -m benchmarks.chaos $(ARGS)

bench: .venv/.installed-dev ## Measure intake, sockets, ingestion and memory beside their baselines
	$(BIN)/python -m benchmarks.production $(ARGS)

# Loading the settings generates secrets, which must not land in a real home.
lint messages: export BALCAO_HOME := $(CURDIR)/.venv/home

lint: .venv/.installed-dev ## Check style, types, import layers and migrations
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	PYTHONWARNINGS=ignore $(BIN)/balcao makemigrations --check --dry-run

messages: .venv/.installed-dev ## Collect new strings to translate (needs gettext) and compile
	$(BIN)/balcao makemessages -l pt_BR --no-location --no-obsolete -i tests -i benchmarks -i dist
	$(BIN)/pybabel compile -D django -d locale

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Balcão needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/.installed: pyproject.toml constraints.txt $(CATALOG) | $(BIN)/python
	@echo "Installing Python packages into .venv (about a minute, the first time)"
	@$(PIP_INSTALL) --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml constraints.txt $(CATALOG) | $(BIN)/python
	$(PIP_INSTALL) --editable '.[dev]'
	@touch $@ .venv/.installed
