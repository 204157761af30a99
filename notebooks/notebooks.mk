# `make notebooks` runs each notebook from top to bottom, and saves it with its outputs in
# build/notebooks/. `make build/notebooks/NAME.ipynb` runs one.

.PHONY: notebooks

notebooks:
	$(call packages,python)
	@$(MAKE) $(THEN) $(PYTHON_PACKAGE) $(BUILD)/jupyter/ready
	@$(MAKE) --no-print-directory -j1 $(patsubst %,$(BUILD)/%,$(sort $(wildcard notebooks/*.ipynb)))

$(BUILD)/notebooks/%.ipynb: notebooks/%.ipynb $(PYTHON_PACKAGE) $(BUILD)/jupyter/ready
	@mkdir -p $(@D)
	@cp $< $@
	PATH="$(abspath $(BUILD)/jupyter/bin):$$PATH" PYTHONPATH=$(abspath $(BUILD)/python) \
		JUPYTER_PREFER_ENV_PATH=1 jupyter execute --inplace $@

$(BUILD)/jupyter/ready: notebooks/requirements.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --no-compile -r $<
	@touch $@
