# The long checks: docs/stress.md has the method. ARGS goes to the runner, as in `make mutate ARGS=shell`.
.PHONY: fuzz mutate soak kill upgrade

fuzz: .venv-fuzz/.ready
	@.venv-fuzz/bin/python -m stress.fuzz $(ARGS)

mutate soak kill upgrade: .venv/.dev
	@$(BIN)/python -m stress.$@ $(ARGS)

.venv-fuzz/.ready: pyproject.toml constraints.txt stress/requirements.txt
	test -x .venv-fuzz/bin/pip || $(PYTHON) -m venv .venv-fuzz
	.venv-fuzz/bin/python $(PIP) -e . -r stress/requirements.txt
	touch $@
