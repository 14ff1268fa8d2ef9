# make [quickstart | paper | all | check | test | lint | bench | reference | docs | pins]
#
# NSF_SOURCE names a URL, folder or zip file with the NSF archive, in place of its public addresses.
# DATA_SOURCE names a folder with copies of the files that studies name by URL.

PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
COMPILED := .venv/.compiled
RUN = $(BIN)/shufflelab run $${NSF_SOURCE:+--nsf-source "$$NSF_SOURCE"} \
	$${DATA_SOURCE:+--data-source "$$DATA_SOURCE"}
export NSF_SOURCE DATA_SOURCE

.PHONY: quickstart paper all check test lint bench reference docs pins

# Compiling comes last, so that the first results need not wait for it.
quickstart: $(READY)
	$(RUN) quickstart
	@$(MAKE) --no-print-directory $(COMPILED)

# The second study shares the first one's runs, and its page shows both lengths and sample sizes.
paper: $(READY)
	$(RUN) paper
	$(RUN) paper-full

all: $(READY)
	$(RUN) all

check: lint $(COMPILED)
	$(BIN)/pytest --numprocesses auto --dist worksteal -m "not slow"

test: $(COMPILED)
	$(BIN)/pytest --numprocesses auto --dist worksteal

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/lint-imports

bench: $(READY)
	$(BIN)/pip install --quiet --constraint requirements.txt --editable '.[bench]'
	$(BIN)/python -m benchmarks

reference: all
	$(BIN)/python -m scripts.reference
	$(BIN)/python -m scripts.doc_tables

docs: $(READY)
	$(BIN)/python -m scripts.rule_graph
	$(BIN)/python -m scripts.api_page
	$(BIN)/python -m scripts.doc_tables

# Run it on the oldest Python that the project supports.
pins:
	$(PYTHON) -m scripts.pins

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) scripts/check_python.py
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --requirement requirements.txt --editable .
	touch $@

$(COMPILED): $(READY)
	$(BIN)/python -m compileall -q src
	$(BIN)/shufflelab compile
	touch $@
