EXTRA_CHECKS += check-python-runner

check-python-runner: $(TOOL)
	$(Q)$(TEST_ENVIRONMENT) $(PYTHON) -B tests/python/runner.py
