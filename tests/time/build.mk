$(TOOL_OUT)/work: tests/time/work.c
	$(Q)$(CC) -std=gnu11 $(C_WARNINGS) -O2 -pthread $< -o $@

check-time-commands: $(TOOL_OUT)/work
check-time-commands: export WORK = $(abspath $(TOOL_OUT)/work)

EXTRA_CHECKS += check-time-hyperfine

check-time-hyperfine: $(TOOL)
	$(Q)$(TEST_ENVIRONMENT) tests/time/check-hyperfine
