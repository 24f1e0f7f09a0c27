EXTRA_CHECKS += check-own-build-systems

check-own-build-systems: $(TOOL_OUT)/tests/own/test_targets $(TOOL)
	$(Q)$(TEST_ENVIRONMENT) $< extra

# It runs abba some fifty times, each with a build.
CHECKS := $(filter-out check-own-team,$(CHECKS))
EXTRA_CHECKS += check-own-team
