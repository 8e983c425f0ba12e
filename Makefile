PYTHON ?= python3
BIN := .venv/bin
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)

.PHONY: run test lint
.DEFAULT_GOAL := run

pony.gif: .venv/.app
	$(BIN)/groupsketch animate examples/pony/drawing.svg -o $@ --provider builtin --no-refine \
		--prompt "The pony gallops to the fence, jumps over it and cheers."

run: .venv/.app
	$(BIN)/python app.py

test: lint .venv/.browser
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

lint: .venv/.dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent check

.venv/.app: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -r requirements.txt -e .
	touch $@

.venv/.dev: .venv/.app
	$(BIN)/pip install -r requirements.txt -e '.[dev]'
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci

# The tests drive Chromium, and play exports with ffmpeg.
.venv/.browser: .venv/.dev
	command -v chromium && command -v ffmpeg || { $(SUDO) apt-get update && $(SUDO) apt-get install -y chromium ffmpeg; }
	touch $@
