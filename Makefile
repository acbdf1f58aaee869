# `make demo` and `make test` set up all that they need. docs/contributing.md has the details.

PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
TOOLS := $(CURDIR)/.tools
CONDA := $(shell command -v micromamba || command -v mamba || command -v conda)
TORCH := 2.13.0
PACKAGE := pyproject.toml grammar/binding/module.c $(wildcard grammar/*/src/parser.c)

export PATH := $(BIN):$(TOOLS)/editors/bin:$(PATH)
export SLOTWISE_CODE_SERVER ?= $(wildcard $(TOOLS)/code-server)

.PHONY: demo test lint generate vsix

# Status 1 means findings, which the example has on purpose.
demo: .venv/installed
	$(BIN)/slotwise check corpora/example || test $$? -eq 1

# The editors' tests run alone: a workbench needs both cores.
test: .venv/installed-dev $(if $(CONDA),.tools/installed) $(if $(shell command -v npm),vscode-client/node_modules)
	$(BIN)/pytest -q -n 2 --dist loadfile --ignore tests/editors
	$(BIN)/pytest -q tests/editors

lint: .venv/installed-dev .tools/installed vscode-client/node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	for folder in grammar grammar/corpus grammar/query; do (cd $$folder && tree-sitter test --overview-only) || exit 1; done
	$(TOOLS)/editors/bin/stylua --check neovim
	cd vscode-client && npm run check

generate: .venv/installed-dev .tools/installed
	for folder in grammar/corpus grammar/query; do (cd $$folder && tree-sitter generate --abi 15) || exit 1; done
	$(BIN)/python -m slotwise.lint.pages > docs/rules.md
	$(BIN)/python vscode-client/scripts/write_schema.py

vsix: vscode-client/node_modules
	cd vscode-client && npm run package

.venv/bin/pip:
	$(PYTHON) -m venv .venv

.venv/installed: $(PACKAGE) | .venv/bin/pip
	$(BIN)/pip install -q -e .
	touch $@

# PyPI's torch for Linux is a CUDA build of several gigabytes, so take the CPU build first.
.venv/installed-dev: $(PACKAGE) | .venv/bin/pip
	$(BIN)/pip install -q 'torch==$(TORCH)+cpu' 2>/dev/null \
		|| $(BIN)/pip install -q 'torch==$(TORCH)' --index-url https://download.pytorch.org/whl/cpu
	$(BIN)/pip install -q -e '.[dev,model]'
	touch $@ .venv/installed

# code-server brings its own Node, so it stays off PATH.
.tools/installed:
	@test -n "$(CONDA)" || { echo "The editors and tree-sitter come from conda-forge: install micromamba."; exit 1; }
	$(CONDA) create -q -y -p $(TOOLS)/editors -c conda-forge nvim=0.11 tree-sitter-cli=0.26.7 stylua ripgrep
	$(CONDA) create -q -y -p $(TOOLS)/code-server -c conda-forge code-server=4.114
	touch $@

vscode-client/node_modules: vscode-client/package-lock.json
	cd vscode-client && npm ci
	touch $@
