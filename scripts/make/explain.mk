# What `abba explain` adds to the build. Without libdw, or with LIBDW=0, abba is built without it,
# and that command says what to install.

LIBDW := $(shell pkg-config --exists libdw 2>/dev/null && echo 1)
LIBDW_READER = src/measure/explain/binary.c
SAMPLER = $(if $(call on,LIBDW),$(BIN)/abba-sampler.so)

# The stamp's name changes when libdw comes or goes.
LIBDW_STAMP = $(TOOL_OUT)/libdw-$(if $(call on,LIBDW),present,absent)
$(TOOL_OUT)/$(LIBDW_READER:.c=.o): $(LIBDW_STAMP)
$(LIBDW_STAMP):
	@mkdir -p $(@D) && rm -f $(@D)/libdw-* && touch $@

ifneq ($(SAMPLER),)
TOOL_LIBS += $(shell pkg-config --libs libdw)
$(TOOL_OUT)/$(LIBDW_READER:.c=.o) tidy/$(LIBDW_READER): private TOOL_CPPFLAGS += -DHAVE_LIBDW \
  $(shell pkg-config --cflags libdw)

# It is preloaded into a user's programs, which have no sanitizer. It calls nothing of libc's for
# the first time in a signal handler.
$(ABBA): | $(SAMPLER)
$(SAMPLER): $(wildcard src/worker/sampler/*.[ch]) src/worker/sampler_protocol.h scripts/make/explain.mk
	@mkdir -p $(@D)
	$(Q)$(CC) $(TOOL_CPPFLAGS) $(C_WARNINGS) -O2 -fPIC -fvisibility=hidden -shared -Wl,-z,now \
	  $(filter %.c,$^) -o $@.new && mv $@.new $@
endif
