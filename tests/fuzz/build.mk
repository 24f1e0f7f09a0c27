# `make check-fuzz` is short and seeded. For a longer run: make check-fuzz FUZZ_RUNS=5000000

FUZZ_OUT = build/fuzz
FUZZ_RUNS = 20000
FUZZ_SEED = 1
FUZZ_FLAGS = -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
FUZZ_OBJECTS := $(patsubst %.c,$(FUZZ_OUT)/%.o,tests/fuzz/readers.c src/measure/suite.c src/measure/suite_values.c \
  src/measure/quoted.c src/system/name_set.c $(filter src/log/%,$(TOOL_SOURCES)))

$(FUZZ_OUT)/%.o: %.c tests/fuzz/build.mk
	@mkdir -p $(@D)
	$(Q)clang $(TOOL_CPPFLAGS) $(C_WARNINGS) $(FUZZ_FLAGS) -MMD -MP -c $< -o $@

$(FUZZ_OUT)/readers: $(FUZZ_OBJECTS)
	$(Q)clang $(FUZZ_FLAGS) $^ $(TOOL_LIBS) -o $@

EXTRA_CHECKS += check-fuzz
check-fuzz: $(FUZZ_OUT)/readers
	$(Q)rm -rf $(FUZZ_OUT)/corpus && mkdir $(FUZZ_OUT)/corpus
	$(Q)G_SLICE=always-malloc $< -seed=$(FUZZ_SEED) -runs=$(FUZZ_RUNS) -max_len=1500 -timeout=120 \
	  -verbosity=0 -print_funcs=0 -artifact_prefix=$(FUZZ_OUT)/ $(FUZZ_OUT)/corpus tests/log/fixtures \
	  baselines/published suites

-include $(FUZZ_OBJECTS:.o=.d)
