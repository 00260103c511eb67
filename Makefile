PYTHON ?= python3
PORT ?= 8000
NEO4J_PORT ?= 7687
BIN := .venv/bin
NPM := npm --prefix frontend
PACKAGES := .venv/installed
NODE_PACKAGES := frontend/node_modules/.installed
API_TYPES := frontend/src/api/schema.d.ts
DASHBOARD := backend/forsetiml/api/dashboard/index.html

.PHONY: run install test lint wheel neo4j
.DELETE_ON_ERROR:

run: install
	$(BIN)/forsetiml serve --port $(PORT)

install: $(PACKAGES) $(DASHBOARD)

test: install
	$(NPM) test
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile -ra

lint: $(PACKAGES) $(API_TYPES)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(NPM) run lint
	$(NPM) run typecheck

wheel: install
	$(BIN)/python -m build --wheel

neo4j:
	tools/neo4j/serve .neo4j $(NEO4J_PORT)

$(PACKAGES): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --constraint constraints.txt --editable '.[dev]'
	touch $@

$(NODE_PACKAGES): frontend/package.json frontend/package-lock.json
	$(NPM) ci
	touch $@

$(API_TYPES): $(PACKAGES) $(NODE_PACKAGES) $(shell find backend -name '*.py')
	$(BIN)/python -m forsetiml.api.openapi > frontend/openapi.json
	$(NPM) run generate

$(DASHBOARD): $(NODE_PACKAGES) frontend/index.html frontend/vite.config.ts $(shell find frontend/src -type f ! -name schema.d.ts)
	$(NPM) run build
