PYTHON ?= python$(shell cat .python-version)
VENV ?= .venv
AGAINST ?= main

BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
# uv installs several times as fast as pip, but does not read pip's index or timeout by itself.
WITH_PIP_SETTINGS = env UV_SYSTEM_CERTS=1 $$($(BIN)/python -m pip config list | tr -d "'" | sed -n \
	-e 's/^[^.]*\.index-url=/UV_DEFAULT_INDEX=/p' -e 's/^[^.]*\.default-timeout=/UV_HTTP_TIMEOUT=/p')
BUNDLED := services/leafscope/models/bundled
NEED_DATA = $(or $(DATA),$(error give the data folder, as in: make $@ DATA=path/to/data))
PROTOC = PATH="$(abspath $(BIN)):$$PATH" python -m grpc_tools.protoc -Iprotos \
	--python_out=$(1) --grpc_python_out=$(1) --mypy_out=quiet:$(1) --mypy_grpc_out=quiet:$(1) \
	--descriptor_set_out=$(1)/leafscope/v1/api.binpb --include_source_info \
	protos/leafscope/v1/*.proto

# The tests start over a hundred processes, and each would compile its modules again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test pytest lint breaking test-external test-ray test-cluster protos references constraints \
	encoder finder classifier segmenter generator comparison dcnn stages new-crop figures \
	bench bench-augmentation bench-ablation bench-search bench-pipeline bench-overload bench-soak \
	bench-peer bench-stacks bench-features bench-machine \
	bench-classifier bench-sheets bench-survey bench-teaching

# The shell reads the photo's name from the environment, so quotes and spaces in it stay text.
demo: export LEAFSCOPE_DEMO_PHOTO := $(or $(value PHOTO),examples/photos/leaf.jpg)
demo: $(VENV)/.base
	$(if $(value PHOTO),,$(BIN)/leafscope severity examples/photos/sheet.jpg --overlay overlays)
	$(BIN)/leafscope diagnose --overlay overlays -- "$$LEAFSCOPE_DEMO_PHOTO"

test: $(VENV)/.dev
	@$(MAKE) --no-print-directory --jobs 2 lint pytest

# By default, the files with the fewest tests would come last, and those are the slowest. With a
# worker on each core, NumPy's own threads would only spin.
pytest: export OPENBLAS_NUM_THREADS := 1
pytest: $(VENV)/.dev
	$(WITH_PIP_SETTINGS) $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint
	$(BIN)/hadolint Dockerfile
	@fresh=$$(mktemp -d) && trap 'rm -r "$$fresh"' EXIT && $(call PROTOC,$$fresh) && \
		diff -rq -x __init__.py -x comments.py -x __pycache__ "$$fresh/leafscope/v1" services/leafscope/v1 || \
		{ echo "the stubs are out of date; run: make protos"; exit 1; }

test-external: $(VENV)/.dev
	DATA="$(NEED_DATA)" $(BIN)/pytest -m external

# In a network namespace that has only loopback, so that nothing Ray does can leave the machine.
test-ray: $(VENV)/.dev
	unshare --map-root-user --net sh -c 'ip link set lo up && exec $(BIN)/pytest -m ray'

# On the cluster that KUBECONFIG names; docs/architecture.md says what it needs.
test-cluster: $(VENV)/.dev
	$(BIN)/pytest -m cluster --numprocesses 2 --dist loadgroup

breaking: $(VENV)/.dev
	@old=$$(mktemp -d) && trap 'rm -r "$$old"' EXIT && \
		git archive -o "$$old/protos.tar" $(AGAINST) buf.yaml protos && \
		$(BIN)/buf breaking --against "$$old/protos.tar"

references: $(VENV)/.dev
	$(BIN)/python docs/references.py

protos: $(VENV)/.dev
	$(call PROTOC,services)

constraints: $(VENV)/.dev
	$(BIN)/uv pip compile --quiet --universal --all-extras --upgrade --python-version $(shell cat .python-version) \
		--no-header --no-annotate pyproject.toml -o constraints.txt

# Retrain a shipped model and put it in the package.
finder classifier segmenter generator: $(VENV)/.dev
	$(BIN)/leafscope train recipes/$@.yaml --data "$(NEED_DATA)" --out runs/leafscope-$@
	rm -rf $(BUNDLED)/$@ && mkdir -p $(BUNDLED)
	cp -r runs/leafscope-$@/bundle $(BUNDLED)/$@
	cd $(BUNDLED) && for shared in encoders/*; do rm -f $@/$${shared##*/}; done

# The finder, classifier and segmenter were trained on this file's output: retrain them after it.
encoder: $(VENV)/.dev
	$(BIN)/python -m leafscope_training.bundling.encoder

comparison: $(VENV)/.dev
	$(BIN)/python -m benchmarks.comparison "$(NEED_DATA)"

dcnn: $(VENV)/.dev
	$(BIN)/python -m benchmarks.dcnn "$(NEED_DATA)" $(EPOCHS)

stages: $(VENV)/.dev
	$(BIN)/python -m benchmarks.stages "$(NEED_DATA)"

new-crop: $(VENV)/.dev
	$(BIN)/python -m benchmarks.new_crop "$(NEED_DATA)" $(or $(RECIPE),recipes/segmenter.yaml)

bench: $(VENV)/.dev
	$(BIN)/python -m benchmarks.speed "$(NEED_DATA)"

bench-augmentation: $(VENV)/.dev
	$(BIN)/python -m benchmarks.augmentation "$(NEED_DATA)" labels
	$(BIN)/python -m benchmarks.augmentation "$(NEED_DATA)" speed

bench-ablation bench-search bench-pipeline bench-classifier bench-sheets: bench-%: $(VENV)/.dev
	$(BIN)/python -m benchmarks.$* "$(NEED_DATA)"

bench-peer bench-stacks bench-features bench-machine: bench-%: $(VENV)/.dev
	$(BIN)/python -m benchmarks.speed "$(NEED_DATA)" $*

bench-teaching: $(VENV)/.dev
	$(BIN)/python -m benchmarks.new_labels "$(NEED_DATA)"
	$(BIN)/python -m benchmarks.teach_lesions "$(NEED_DATA)"

bench-survey: $(VENV)/.dev
	$(BIN)/python -m benchmarks.survey

bench-overload: $(VENV)/.dev
	$(BIN)/python -m benchmarks.overload "$(NEED_DATA)" 0

bench-soak: $(VENV)/.dev
	$(BIN)/python -m benchmarks.overload "$(NEED_DATA)" 10

# Run it after any shipped model changes. The screenshot needs Chromium.
figures: $(VENV)/.dev
	for script in memberships sample_photos outputs page; do \
		PATH="$(abspath $(BIN)):$$PATH" python -m docs.figures.$$script || exit; done

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	@touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) uv
	$(WITH_PIP_SETTINGS) $(BIN)/uv pip install --quiet --python $(BIN)/python -c constraints.txt \
		-e '.[train,tfserving,dev]'
	@touch $@ $(VENV)/.base
