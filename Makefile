# `make help` lists the targets.

PYTHON ?= python3
BIN := .venv/bin
DEMO := build/demo

# `make map mp_rust`: the word after `map` is its argument, not another target.
ifeq (map,$(firstword $(MAKECMDGOALS)))
NAME ?= $(word 2,$(MAKECMDGOALS))
ifneq (,$(word 2,$(MAKECMDGOALS)))
.DEFAULT:
	@:
endif
endif

# Passed through the environment, so that quotes and semicolons in them reach the player as typed.
export CMDS NAME
HEADLESS := $(if $(DISPLAY)$(WAYLAND_DISPLAY)$(filter Darwin,$(shell uname)),,--headless)

.PHONY: help setup sample demo map test check scenario chaos bench windows

help: ## List the targets
	@sed -n 's/^\([a-z]*\):.*## \(.*\)/\1|\2/p' Makefile | awk -F'|' '{ printf "make %-10s %s\n", $$1, $$2 }'

setup: .venv/ready ## Make .venv, and install or name the system packages that are missing
	@sh .ci/system-packages play
	@$(BIN)/python -m compileall -q cache converter player

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev,preview,wma]'
	@touch $@

sample: setup
	$(BIN)/iw4l-bake sample $(DEMO)
	$(BIN)/iw4l-bake --games $(DEMO) --no-gltf

demo: setup ## Generate the sample game, bake it and play it against bots
	@# The player's kernels compile meanwhile. If they take longer, a second command shows how far they are.
	@$(BIN)/iw4l-play --compile 2>/dev/null & trap "kill $$! 2>/dev/null" INT; \
		$(MAKE) --no-print-directory --old-file=setup sample || { kill $$! 2>/dev/null; exit 1; }; \
		kill -0 $$! 2>/dev/null && $(BIN)/iw4l-play --compile; wait
ifeq (,$(HEADLESS))
	$(BIN)/iw4l-play mp_sample --bots 7
else
	@echo "There is no display, so a short script plays instead."
	$(BIN)/iw4l-play mp_sample --bots 7 --headless \
		--cmds 'spawn; force_match_start; bot hold on; tp -620 -1010 40 60 -3; hold +attack; wait 1s' \
		--cmds 'screenshot build/demo.png; quit'
endif

map: setup ## Play a baked map: make map mp_rust CMDS='spawn; wait 2s; quit'
	@test -n "$$NAME" || { echo "Name a map: make map mp_rust" >&2; exit 2; }
	$(BIN)/iw4l-play "$$NAME" $(HEADLESS) --cmds "$$CMDS"

test: setup ## Run the tests; IW4L_REFERENCE_DATA adds those on outside data
	$(BIN)/pytest -n auto --maxprocesses 8 --dist loadfile --no-loadscope-reorder

check: setup ## Lint, type-check, and hold the packages to their layers
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy cache converter player
	$(BIN)/lint-imports

scenario: ## Show the evidence that the basics work, on the sample or on MAP=
chaos: ## Show the evidence that rockets do all that they should, on the sample or on MAP=
scenario chaos: $(if $(MAP),setup,sample)
	$(BIN)/python -m tests.evidence $@ '$(or $(MAP),mp_sample)'

bench: setup ## Measure speed and memory against the targets, and write build/bench.json
	$(BIN)/python -m tests.bench $(ARGS)

windows: setup ## Build build/iw4l-windows.zip, a portable folder with its own Python
	$(BIN)/python .ci/windows.py
