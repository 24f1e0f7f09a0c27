# Answers from other projects' tests and bug reports. The file is not part of this repository.
RESIZE_VECTORS = ../shared/resize_vectors.json
RESIZE_VECTORS_RUNNER = $(TOOL_OUT)/tests/kernels/resize_vectors
EXTRA_CHECKS += check-resize-vectors

$(RESIZE_VECTORS_RUNNER): $(RESIZE_VECTORS_RUNNER).o $(TEST_LIBRARY)
	$(Q)$(CC) $(TOOL_FLAGS) $(LDFLAGS) $^ $(TOOL_LIBS) -lcmocka -ldl -o $@

check-resize-vectors: $(RESIZE_VECTORS_RUNNER) $(KERNEL_MODULE)
	$(Q)if [ -f $(call quote,$(RESIZE_VECTORS)) ]; then \
	  $(TEST_ENVIRONMENT) $(RESIZE_VECTORS_RUNNER) $(call quote,$(RESIZE_VECTORS)); \
	else echo SKIPPED: published resize answers: there is no $(call quote,$(RESIZE_VECTORS)); fi
