# The peers are checked like any version. They need their libraries, so they are extra checks.

PEER_CHECKS = $(PEERS:%=check-peers-%)
EXTRA_CHECKS += $(PEER_CHECKS)

$(PEER_CHECKS): check-peers-%: $(TOOL) $(KERNEL_MODULE) $(PEER_OUT)/%.so
	$(Q)tests/support/abba-check $(ABBA) --version $* $(call variables,--var)

# A peer's random numbers have no reference, so the test that stands in for one must be able to fail.
EXTRA_CHECKS += check-peers-lopsided
LOPSIDED = $(PEER_OUT)/fixtures/lopsided

$(LOPSIDED).o: tests/peers/fixtures/lopsided.cc | $(PEER_OUT)/compiler.found
	@mkdir -p $(@D)
	$(Q)$(COMPILE_PEER)

$(LOPSIDED).so: $(LOPSIDED).o $(call peer_objects,support) $(KERNEL_OBJECTS) $(DESCRIPTOR_OBJECT)
	$(Q)$(call link_module,$(CC) -fopenmp,-lstdc++ -lm)

check-peers-lopsided: $(TOOL) $(LOPSIDED).so
	$(Q)report=$$($(ABBA) check --side $(LOPSIDED).so --version lopsided --seed 1); [ $$? = 3 ] && \
	  printf '%s\n' "$$report" | grep 'random@lopsided: the output is not uniform' >/dev/null

tidy/tests/peers/fixtures/%: TIDY_FLAGS = $(PEER_CPPFLAGS)
