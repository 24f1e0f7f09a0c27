EXTRA_CHECKS += check-explain-page

check-explain-page: $(TOOL)
	$(Q)$(if $(SAMPLER),$(TEST_ENVIRONMENT) CXX=$(call quote,$(CXX)) PYTHONPATH=tests/report \
	  $(PYTHON) -B tests/explain/page.py,echo 'SKIPPED: $@: abba was built without libdw')

tidy/scripts/studies/causes/program.cc: TIDY_FLAGS = -std=c++17
# The study is built by gcc.
tidy/scripts/studies/causes/stages.c: TIDY_FLAGS = -std=gnu11 -Wno-unknown-attributes
