# What release 0.1.0 offered. README.md says what may change here: only this file.

RELEASE_0_1_0 := $(addprefix check-release-0.1.0-,commands logs make module projects)
CHECKS += $(RELEASE_0_1_0)
EXTRA_CHECKS += check-release-0.1.0-replay

$(TOOL_OUT)/tests/release-0.1.0/flatten: tests/release-0.1.0/flatten.c
	@mkdir -p $(@D)
	$(Q)$(CC) $(TOOL_CPPFLAGS) $(C_WARNINGS) -O1 $(LDFLAGS) $< $(TOOL_LIBS) -o $@

$(RELEASE_0_1_0) check-release-0.1.0-replay: check-release-0.1.0-%: \
  $(TOOL_OUT)/tests/release-0.1.0/flatten $(TOOL) $(KERNEL_MODULE)
	$(Q)$(TEST_ENVIRONMENT) FLATTEN=$(abspath $<) tests/release-0.1.0/check-$*

.PHONY: check-release-0.1.0
check-release-0.1.0: $(RELEASE_0_1_0)
