# `make check` and `make check-extra` run every check, even after one has failed, and end with a
# tally. To gather it from any recipe, tests/support/tally stands in for the checks' shell.

TALLIED := $(sort $(if $(filter check,$(MAKECMDGOALS)),$(CHECKS)) \
  $(if $(filter check-extra,$(MAKECMDGOALS)),$(EXTRA_CHECKS)))

ifneq ($(TALLIED),)
TALLY_SCRIPT := $(dir $(lastword $(MAKEFILE_LIST)))support/tally
TALLY_OUT := build/tally/$(shell date +%s)-$(shell echo $$$$)
$(TALLIED): private SHELL = $(TALLY_SCRIPT)
$(TALLIED): private .SHELLFLAGS = run $(TALLY_OUT)/$@
endif

.PHONY: check check-extra tally $(CHECKS) $(EXTRA_CHECKS)
check: $(CHECKS) tally ## correctness
check-extra: $(EXTRA_CHECKS) tally ## the slower checks, which need more packages
tally: $(TALLIED)
	$(if $^,@$(TALLY_SCRIPT) report $(TALLY_OUT) $^)
