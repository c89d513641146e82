# uv is installed into .uv, and fills .venv from the lock.
PYTHON ?= python3
CORES ?= all
UV := .uv/bin/uv
SYNC := $(UV) sync --quiet --frozen --inexact --compile-bytecode
# Named in each command, since Apple's make looks for a program on the PATH that it was started with.
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)
unexport PYTHONDONTWRITEBYTECODE  # or every job would compile its imports again

.PHONY: figures questions test validate benchmark gallery behaviours install install-tests

figures: install  ## run the default studies
	$(BIN)/snakemake --cores $(CORES)

questions: install  ## run the studies of the open questions
	$(BIN)/snakemake --cores $(CORES) --configfile config/questions.yaml

test: install-tests  ## lint, types and tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses auto --dist worksteal

validate: install-tests  ## the long, seeded checks
	$(BIN)/pytest --numprocesses auto --dist worksteal -m thorough

benchmark: $(UV)  ## the figures of docs/speed.md
	$(SYNC) --group benchmark
	$(BIN)/python benchmarks/speed.py

gallery: figures questions  ## refresh docs/gallery.md, which also shows the study of scaling
	$(BIN)/snakemake --cores $(CORES) --config studies=config/studies/scaling.yaml
	$(BIN)/python docs/gallery/refresh.py results

behaviours: install-tests  ## after an edit to the numerics: see which stored trials stay valid
	$(BIN)/python tests/store/pin.py

install: $(UV)
	$(SYNC) --python '>=3.14'

# With the Python of .python-version, since the tests' CVXPY needs OSQP, which has no build for 3.15.
install-tests: $(UV)
	$(SYNC) --all-extras --group test

$(UV):
	$(PYTHON) -m venv .uv
	.uv/bin/pip install --quiet --disable-pip-version-check uv
