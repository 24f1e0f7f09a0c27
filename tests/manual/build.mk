CHECKS += check-manual-links
EXTRA_CHECKS += check-manual-tutorial

check-manual-links:
	$(Q)tests/manual/check-links

check-manual-tutorial: $(TOOL)
	$(Q)$(TEST_ENVIRONMENT) $(PYTHON) -B tests/manual/tutorial.py docs/tutorial.md
