# make [quickstart | paper | all | test | lint | bench | reference | docs | pins]
#
# NSF_SOURCE names a URL or a folder with the NSF archive, in place of UCI.

PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
RUN = $(BIN)/shufflelab run $${NSF_SOURCE:+--nsf-source "$$NSF_SOURCE"}
export NSF_SOURCE

.PHONY: quickstart paper all test lint bench reference docs pins

quickstart paper all: $(READY)
	$(RUN) $@

test: $(READY)
	$(BIN)/pytest --numprocesses auto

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
	$(BIN)/python -m scripts.doc_tables

# Run it on the oldest Python that the project supports.
pins:
	$(PYTHON) -m scripts.pins

$(READY): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --requirement requirements.txt --editable .
	touch $@
