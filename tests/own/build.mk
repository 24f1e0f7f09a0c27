EXTRA_CHECKS += check-own-build-systems

check-own-build-systems: $(TOOL_OUT)/tests/own/test_targets $(TOOL)
	$(Q)$(TEST_ENVIRONMENT) $< extra
