# The current versions against every peer and the ceiling. docs/performance.md has the method.

.PHONY: scoreboard
scoreboard: SUITE = tensor
scoreboard: all peers ## speed-ups over the best peers, in plots/out: [SUITE=tensor] [FILTER=glob] [ARGS=flags]
	$(Q)$(ABBA) scoreboard $(call quote,$(SUITE)) --out plots/out \
	  $(call option,--filter,$(FILTER)) $(call variables,--var) $(ARGS)
