PYTHON ?= python3
BIN := .venv/bin
INSTALL ?= $(BIN)/pip install
APPS := tests/rendering/apps

.PHONY: demo apps test lint windows

demo: .venv/installed
	$(BIN)/sitescape demo

apps: $(APPS)/build

# Four workers, since many tests wait on timers. Cached bytecode spares each command a second of compiling.
test: .venv/installed apps
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n 4 --dist worksteal

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

windows: .venv/installed
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	tests/windows/wine.sh

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --quiet --constraint constraints.txt --editable '.[cluster,dev,render]'
	touch $@

$(APPS)/build: $(APPS)/package.json $(wildcard $(APPS)/*.js $(APPS)/*.jsx)
	rm -rf $@
	cd $(APPS) && npm install --no-package-lock --no-audit --no-fund && npm run build
