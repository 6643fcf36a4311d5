PYTHON ?= python3
VENV ?= .venv
LOWEST := $(VENV)/lowest
COMPILED := $(VENV)/compiled
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

# The tests start many processes, and with this set each would compile the program afresh.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-compiled test-lowest lint bench weights

demo: $(VENV)/.run
	$(BIN)/supremacy demo --out demo
	@echo
	@echo "The supremacy command is in $(BIN); 'pipx install .' puts it on your PATH."

test: $(VENV)/.test
	$(BIN)/python -m pytest -n auto --dist worksteal

# The tests nearest the compiled modules, on a build that is unoptimised, and so quick to make.
# Naming its library as a plugin imports `ledger` from there, and fails if compiling failed.
test-compiled: $(VENV)/.test
	rm -rf $(COMPILED)
	SUPREMACY_COMPILE=1 MYPYC_OPT_LEVEL=0 $(BIN)/python -m pip install --verbose --no-deps \
		--disable-pip-version-check --target $(COMPILED) . 2>&1 | grep -v "comprehension as list"
	$(BIN)/python -m pytest -o pythonpath="$(COMPILED) ." -p ledger.compiled__mypyc \
		tests/test_compiled.py tests/rules tests/orders tests/engine \
		--ignore tests/rules/test_packet_cost.py

# The same tests, with each dependency at the lowest version that pyproject.toml allows.
test-lowest: $(VENV)/.run
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv
	$(BIN)/uv venv --quiet --clear --seed --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip compile --quiet pyproject.toml --extra postgres --resolution lowest-direct \
		--python $(LOWEST) --output-file $(LOWEST)/versions.txt
	$(BIN)/uv pip install --quiet --python $(LOWEST) --constraints $(LOWEST)/versions.txt \
		--editable ".[test]"
	$(BIN)/uv run --no-project --python $(LOWEST) python -m pytest -n auto --dist worksteal $(TESTS)

lint: $(VENV)/.lint node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

bench: $(VENV)/.bench
	$(BIN)/python -m benchmarks

# Fit the bots' evaluation and the market's forecast again, on self-play.
weights: $(VENV)/.run
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[fit]"
	$(BIN)/python -m benchmarks.bots.fit
	$(BIN)/python -m benchmarks.forecast.fit

# diplomacy is AGPL. It is only the benchmark's yardstick, and no dependency of the project.
$(VENV)/.bench: $(VENV)/.run
	$(BIN)/python -m pip install --quiet --disable-pip-version-check diplomacy
	touch $@

# Node is for checking the pages. Players and game masters do not need it.
node_modules/.package-lock.json: package.json package-lock.json
	npm ci --silent

$(VENV)/.run: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/.test: $(VENV)/.run
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[test]"
	touch $@

$(VENV)/.lint: $(VENV)/.test
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[lint]"
	touch $@
