# Every built-in version against its reference, here and, cross-compiled, on an emulated Arm CPU.

CHECKS += check-versions
check-versions: $(TOOL) $(KERNEL_MODULE)
	$(Q)tests/support/abba-check $(ABBA) --side $(KERNEL_MODULE) --seed 1

EXTRA_CHECKS += check-neon
check-neon: $(TOOL)
	$(Q)ABBA=$(ABBA) tests/worker/check-neon

# The fixture is gcc's whatever CC is, since only its OpenMP ends threads between teams.
AFFINITY_MODULE = $(TOOL_OUT)/tests/worker/affinity.so
PRETEND_WORKER = $(TOOL_OUT)/tests/worker/pretend-worker

$(AFFINITY_MODULE): tests/worker/fixtures/affinity.c include/abba.h
	@mkdir -p $(@D)
	$(Q)gcc -D_GNU_SOURCE -Iinclude -O2 -fopenmp -fvisibility=hidden -shared -fPIC $< -o $@

$(PRETEND_WORKER): $(WORKER_OBJECTS) $(TOOL_OUT)/tests/worker/fixtures/pretend_cpus.o
	$(Q)$(CC) $(TOOL_FLAGS) $(LDFLAGS) $^ -ldl -lm -o $@

check-worker-pinning: $(AFFINITY_MODULE) $(PRETEND_WORKER)
check-worker-pinning: TEST_ENVIRONMENT += AFFINITY_MODULE=$(abspath $(AFFINITY_MODULE)) \
  PRETEND_WORKER=$(abspath $(PRETEND_WORKER))

tidy/tests/worker/fixtures/affinity.c: TIDY_FLAGS += -fopenmp
