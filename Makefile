# Needs only Python 3.11 or newer, and make. Every target does its own set-up.
PYTHON ?= python3
BIN := .venv/bin
PIP := -m pip install --quiet --quiet --disable-pip-version-check -c constraints.txt

.PHONY: demo test lint installed clean

demo: .venv/.base
	$(BIN)/sayso demo

# The tests start hundreds of processes, which need cached bytecode, and wait for them, so workers outnumber two cores.
test: .venv/.dev
	env -u PYTHONDONTWRITEBYTECODE $(BIN)/pytest -n 3 --dist worksteal $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/.base: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Sayso needs Python 3.11 or newer: make PYTHON=python3.12 ...")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python $(PIP) -e .
	touch $@

.venv/.dev: .venv/.base
	$(BIN)/python $(PIP) -e '.[dev]'
	touch $@

# Sayso as a user gets it: built into a wheel, and installed with no extras. CI follows the tutorials with it.
installed:
	test -x .venv-installed/bin/pip || $(PYTHON) -m venv .venv-installed
	.venv-installed/bin/python $(PIP) --no-compile .

clean:
	rm -rf .venv .venv-* .mcp-servers .node-client .clients

-include benchmarks/bench.mk
-include tests/mcp_servers.mk
-include tests/real_model.mk
-include tests/node_client.mk
-include tests/clients/clients.mk
-include stress/stress.mk
