# The benchmarks: docs/figures.md and docs/speed.md have the method. ARGS goes to the runner, as in ARGS=--verbose.
BENCH := .venv-bench/bin/python

.PHONY: bench bench-agentdojo bench-agentdyn bench-commands bench-tau bench-speed bench-broker bench-console bench-fetch bench-gateway bench-hook bench-langgraph bench-linearity bench-live bench-proxy bench-reply bench-scale bench-plot

# One at a time, so that none disturbs another's timing, and on past a missed target.
bench: .venv-bench/.ready
	@status=0; \
	for target in bench-agentdojo $(if $(RUNS),bench-agentdyn) $(if $(TAU),bench-tau) bench-speed bench-broker bench-console bench-fetch bench-gateway bench-hook bench-langgraph bench-linearity bench-proxy bench-reply bench-scale; do \
		$(MAKE) --no-print-directory $$target || status=1; echo; \
	done; \
	$(if $(RUNS),,echo "AgentDyn was left out. To include it: make bench RUNS=path/to/AgentDyn/runs";) \
	exit $$status

bench-agentdojo: .venv-bench/.ready
	@$(BENCH) -m benchmarks.dojo $(ARGS)

# Calls a model, so `bench` leaves it out.
bench-live: .venv-bench/.ready
	@$(BENCH) -m benchmarks.live $(ARGS)

bench-speed bench-broker bench-console bench-fetch bench-gateway bench-hook bench-langgraph bench-linearity bench-proxy bench-reply: .venv-bench/.ready
	@$(BENCH) -m benchmarks.timing.$(@:bench-%=%) $(ARGS)

bench-tau: .venv/.base
	@test -n "$(TAU)" || { echo "Name tau-bench's recorded runs: make $@ TAU=path/to/gpt-4o-airline.json" >&2; exit 2; }
	@$(BIN)/python -m benchmarks.tau "$(TAU)" $(ARGS)

bench-commands: .venv/.base
	@test -n "$(COMMANDS)" || { echo "Name the recorded commands: make $@ COMMANDS=path/to/coding-commands.jsonl" >&2; exit 2; }
	@$(BIN)/python -m benchmarks.commands "$(COMMANDS)" $(ARGS)

bench-gateway: mcp-servers

bench-scale: .venv-bench/.ready .venv-invariant/.ready
	@$(BENCH) -m benchmarks.timing.scale .venv-invariant/bin/python

.venv-invariant/.ready: benchmarks/requirements-invariant.txt
	test -x .venv-invariant/bin/pip || $(PYTHON) -m venv .venv-invariant
	.venv-invariant/bin/pip install --quiet --quiet --disable-pip-version-check -r $<
	touch $@

bench-agentdyn bench-plot: .venv-bench/.ready
	@test -n "$(RUNS)" || { echo "Name AgentDyn's recorded runs: make $@ RUNS=path/to/AgentDyn/runs" >&2; exit 2; }
	@$(BENCH) -m benchmarks.$(if $(filter bench-plot,$@),attacks.plot,dyn) "$(RUNS)" $(ARGS)

.venv-bench/.ready: pyproject.toml constraints.txt benchmarks/requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Sayso needs Python 3.11 or newer: make PYTHON=python3.12 ...")'
	test -x .venv-bench/bin/pip || $(PYTHON) -m venv .venv-bench
	$(BENCH) $(PIP) -e '.[langchain,postgres]' -r benchmarks/requirements.txt
	touch $@
