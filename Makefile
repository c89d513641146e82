# Needs only Python 3.11 or later: uv is installed into .uv, and fills .venv from the lock.
PYTHON ?= python3
CORES ?= all
UV := .uv/bin/uv
SYNC := $(UV) sync --quiet --frozen --inexact --compile-bytecode --python $(PYTHON)
export PATH := $(CURDIR)/.venv/bin:$(PATH)
unexport PYTHONDONTWRITEBYTECODE  # or every job would compile its imports again

.PHONY: figures test validate benchmark gallery install install-tests

figures: install  ## run the default studies
	snakemake --cores $(CORES)

test: install-tests  ## lint, types and tests
	ruff check .
	ruff format --check .
	mypy
	pytest --numprocesses auto --dist worksteal

validate: install-tests  ## the long, seeded checks
	pytest --numprocesses auto --dist worksteal -m thorough

benchmark: $(UV)  ## the figures of docs/speed.md
	$(SYNC) --group benchmark
	python benchmarks/speed.py --plot docs/speed.png

gallery: figures  ## refresh docs/gallery.md, with the two studies that are not in the default run
	$(SYNC) --extra sdp
	snakemake --cores $(CORES) --config studies=config/studies/scaling.yaml,config/studies/sdp.yaml
	python docs/gallery/refresh.py results

install: $(UV)
	$(SYNC)

install-tests: $(UV)
	$(SYNC) --all-extras --group test

$(UV):
	$(PYTHON) -m venv .uv
	.uv/bin/pip install --quiet --disable-pip-version-check uv
