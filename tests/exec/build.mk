EXTRA_CHECKS += check-exec-libbenchmark check-exec-turns

check-exec-libbenchmark check-exec-turns: check-exec-%: $(TOOL)
	$(Q)$(TEST_ENVIRONMENT) CXX=$(call quote,$(CXX)) tests/exec/check-$*

tidy/tests/exec/bench.cc tidy/tests/exec/kinds.cc tidy/scripts/studies/changes.cc: \
  TIDY_FLAGS = -std=c++17
