PYTHON ?= python3
PORT ?= 8000
NEO4J_PORT ?= 7687
BIN := .venv/bin
NPM := npm --prefix frontend
PACKAGES := .venv/installed
DEV_TOOLS := .venv/installed-dev
NODE_PACKAGES := frontend/node_modules/.installed
API_TYPES := frontend/src/api/schema.d.ts
DASHBOARD := backend/forsetiml/api/dashboard/index.html
BENCH_ENV := .cache/bench
AIRFLOW_ENV := .cache/airflow
# glibc keeps freed memory for the next array and asks for large pages, which spares page faults.
MALLOC := glibc.malloc.mmap_threshold=33554432:glibc.malloc.trim_threshold=1073741824
MALLOC := $(MALLOC):glibc.malloc.top_pad=16777216:glibc.malloc.hugetlb=1
# One thread a process, and bytecode kept, since the tests start dozens of processes.
TEST_ENV := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= GLIBC_TUNABLES=$(MALLOC)
BENCHMARKS ?= $(basename $(notdir $(shell grep -l __main__ benchmarks/*.py))) mitigation boosting

.PHONY: run install dashboard test lint wheel check-install check-airflow bench screenshots neo4j
.DELETE_ON_ERROR:

run: install
	$(BIN)/forsetiml serve --port $(PORT)

install: $(PACKAGES) dashboard

dashboard: $(DASHBOARD)

test: install $(DEV_TOOLS)
	$(NPM) test
	$(TEST_ENV) $(BIN)/pytest --numprocesses 3 --dist loadgroup --no-loadscope-reorder -ra

lint: $(DEV_TOOLS) $(API_TYPES)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(NPM) run lint
	$(NPM) run typecheck

wheel: install $(DEV_TOOLS)
	rm -f dist/*.whl
	$(BIN)/python -m build --wheel

check-install: wheel
	$(BIN)/python -m tools.check_install dist/*.whl

check-airflow: $(PACKAGES) $(AIRFLOW_ENV)/installed
	$(BIN)/python tools/check_airflow.py $(AIRFLOW_ENV)

bench: $(BENCH_ENV)/installed
	for name in $(BENCHMARKS); do $(BENCH_ENV)/bin/python -m benchmarks.$$name || exit; done

screenshots: install $(DEV_TOOLS)
	$(BIN)/python -m tools.screenshots

neo4j:
	tools/neo4j/serve .neo4j $(NEO4J_PORT)

$(PACKAGES): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --constraint constraints.txt --editable '.[all]'
	touch $@

$(DEV_TOOLS): $(PACKAGES)
	$(BIN)/python -m pip install --constraint constraints.txt --editable '.[all,dev]'
	touch $@

# Apart from .venv, since the peers bring TensorFlow and another build of XGBoost.
$(BENCH_ENV)/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(BENCH_ENV)
	$(BENCH_ENV)/bin/python -m pip install --constraint constraints.txt --editable '.[all,dev,bench]'
	$(BENCH_ENV)/bin/python -m pip install --no-deps fairgbm==0.9.14
	touch $@

$(AIRFLOW_ENV)/installed: examples/airflow/requirements.txt
	$(PYTHON) -m venv $(AIRFLOW_ENV)
	$(AIRFLOW_ENV)/bin/python -m pip install --requirement $<
	touch $@

$(NODE_PACKAGES): frontend/package.json frontend/package-lock.json
	$(NPM) ci
	touch $@

$(API_TYPES): $(PACKAGES) $(NODE_PACKAGES) $(shell find backend -name '*.py')
	$(BIN)/python -m forsetiml.api.openapi > frontend/openapi.json
	$(NPM) run generate

$(DASHBOARD): $(NODE_PACKAGES) frontend/index.html frontend/vite.config.ts $(shell find frontend/src -type f ! -name schema.d.ts)
	$(NPM) run build
