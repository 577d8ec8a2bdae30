PYTHON ?= python3
BIN := .venv/bin

.PHONY: site test lint serve examples messages bench lowest lock

site: .venv/installed
	$(BIN)/python -m bench.showcase $(SITE_FLAGS)

test: .venv/installed-tools
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/installed-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

serve: .venv/installed
	$(BIN)/sitegen fetch $(if $(wildcard ../shared),--from ../shared)
	$(BIN)/sitegen serve

examples: .venv/installed
	$(BIN)/python -m bench.examples

messages: .venv/installed
	$(BIN)/python -m bench.messages

bench: .venv/installed-tools
	$(BIN)/python -m bench.speed

lowest: .venv/installed-tools
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-lowest
	$(BIN)/uv pip install --quiet --python .venv-lowest --resolution lowest-direct --editable .
	$(BIN)/uv pip install --quiet --python .venv-lowest pytest openpyxl
	.venv-lowest/bin/pytest tests/cli/test_manual.py -k tutorial

lock: .venv/installed-tools
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --no-header --no-annotate -q -o requirements.lock

.venv/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint requirements.lock --editable .
	touch $@

.venv/installed-tools: .venv/installed
	$(BIN)/python -m pip install --quiet -r requirements.lock
	touch $@
