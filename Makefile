PYTHON ?= python3.10
FUZZ_SECONDS ?= 180
BIN := .venv/bin
EVERYTHING := .[dev,pdf,postgres,redis]
LOCALE := hipernova_site/locale
CATALOGUE := $(LOCALE)/es/LC_MESSAGES/django
VENDORED := \
	htmx.org/dist/htmx.min.js \
	js-sha256/build/sha256.min.js \
	@fontsource/literata/files/literata-latin-400-normal.woff2 \
	@fontsource/literata/files/literata-latin-400-italic.woff2 \
	@fontsource/literata/files/literata-latin-700-normal.woff2

.PHONY: run demo test test-quick test-postgres stress fuzz lint format messages bench wheel lock setup dev

run: setup
	$(BIN)/hipernova serve

demo: setup
	$(BIN)/hipernova demo

test: lint
	$(BIN)/pytest
	$(MAKE) test-postgres

# Starts no server and no browser.
test-quick: dev
	$(BIN)/pytest --quiet tests/rules tests/characters tests/games/actions tests/games/selectors

test-postgres: dev
	$(BIN)/python -m tests.services $(BIN)/pytest tests/characters tests/games tests/site tests/stress/test_fuzz.py

# `make test` runs the same stress tests, small.
stress: dev
	STRESS_TEST_SIZE=full $(BIN)/pytest -n0 --dist=no --capture=no tests/stress --ignore tests/stress/test_fuzz.py

fuzz: dev
	FUZZ_SECONDS=$(FUZZ_SECONDS) $(BIN)/pytest -n0 --dist=no --capture=no tests/stress/test_fuzz.py \
		tests/games/transfer/test_import_refusals.py::test_a_mutated_export_is_refused_or_works

lint: dev
	$(BIN)/black --check --quiet --diff .
	$(BIN)/isort --check --diff .
	$(BIN)/flake8
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/prettier --check static/js
	node_modules/.bin/eslint static/js

format: dev
	$(BIN)/isort --quiet .
	$(BIN)/black --quiet .
	node_modules/.bin/prettier --loglevel=warn --write static/js

bench: dev
	$(BIN)/python -m benchmarks

# Brings the Spanish catalogue in line with the code. New entries come out empty.
messages: .venv/installed
	$(BIN)/pybabel -q extract --mapping hipernova_site/babel.cfg --no-location \
		--keyword gettext_lazy --keyword translatable --keyword Message --sort-output \
		--output .venv/django.pot hipernova_site games characters rules templates
	$(BIN)/pybabel -q update --domain django --input-file .venv/django.pot \
		--output-dir $(LOCALE) --no-fuzzy-matching --ignore-obsolete
	sed -i.bak -E '/^"(Report|POT-|PO-|Last-|Language-Team|Generated)/d' $(CATALOGUE).po
	@rm $(CATALOGUE).po.bak

wheel: .venv/installed
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir dist .

# Resolves pyproject.toml's ranges anew.
lock:
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --editable '$(EVERYTHING)'
	$(BIN)/pip freeze --exclude-editable > requirements.lock

setup: .venv/installed static/vendor/installed $(CATALOGUE).mo

# Beyond `setup`, what needs a compiler or system packages. `make run` does without.
dev: setup
	@PYTHON=$(PYTHON) .ci/install-tools
	@$(MAKE) --silent .venv/complete

.venv/complete: .venv/installed
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '$(EVERYTHING)'
	@touch $@

.venv/installed: pyproject.toml requirements.lock
	@command -v $(PYTHON) >/dev/null || { echo "Install Python 3.10, or name it: make PYTHON=/path/to/python"; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '.[dev,pdf]'
	@touch $@

static/vendor/installed: package-lock.json
	@command -v npm >/dev/null || { echo "Install Node.js 16 or later, with npm."; exit 1; }
	npm ci --silent --ignore-scripts
	mkdir -p $(@D)
	cp $(addprefix node_modules/,$(VENDORED)) $(@D)
	@touch $@

$(CATALOGUE).mo: $(CATALOGUE).po | .venv/installed
	$(BIN)/pybabel -q compile --domain django --directory $(LOCALE)
