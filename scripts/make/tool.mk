# Builds the tool and its worker. A sanitized build has its own directory, because a sanitized
# module needs a sanitized worker.

BIN = build$(if $(call on,SANITIZE),/sanitize)
ABBA = $(BIN)/abba
WORKER = $(BIN)/abba-worker
TOOL = $(ABBA) $(WORKER)

TOOL_PACKAGES = glib-2.0 gsl json-c
TOOL_INCLUDES := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(TOOL_PACKAGES) 2>/dev/null))
TOOL_LIBS := $(shell pkg-config --libs $(TOOL_PACKAGES) 2>/dev/null) -lm
TOOL_CPPFLAGS = -std=gnu11 -D_GNU_SOURCE -Isrc -Iinclude $(TOOL_INCLUDES)
TOOL_FLAGS = -O2 -g $(SANITIZERS)
TOOL_OUT := build/tool/$(shell { $(CC) --version; \
  echo $(call quote,$(CC) $(TOOL_FLAGS) $(C_WARNINGS)); } 2>&1 | cksum | cut -d' ' -f1)

WORKER_SOURCES := $(sort $(wildcard src/worker/*.c))
TOOL_SOURCES := $(filter-out $(WORKER_SOURCES),$(sort $(wildcard src/*/*.c src/*/*/*.c)))
WORKER_OBJECTS := $(WORKER_SOURCES:%.c=$(TOOL_OUT)/%.o)
TOOL_OBJECTS := $(TOOL_SOURCES:%.c=$(TOOL_OUT)/%.o)

$(TOOL_OUT)/%.o: %.c scripts/make/tool.mk
	@mkdir -p $(@D)
	$(Q)$(CC) $(TOOL_CPPFLAGS) $(C_WARNINGS) $(TOOL_FLAGS) -MMD -MP -c $< -o $@

$(TOOL_OUT)/abba: $(TOOL_OBJECTS)
	$(Q)$(CC) $(TOOL_FLAGS) $(LDFLAGS) $^ $(TOOL_LIBS) -o $@

# The worker links libc alone: GSL's own cblas_sgemm would displace OpenBLAS's in a module.
$(TOOL_OUT)/abba-worker: $(WORKER_OBJECTS)
	$(Q)$(CC) $(TOOL_FLAGS) $(LDFLAGS) $^ -ldl -lm -o $@

# Compared by content, so that going back to an earlier compiler brings its binary back.
$(TOOL): $(BIN)/%: $(TOOL_OUT)/% FORCE
	@mkdir -p $(@D)
	$(Q)cmp -s $< $@ || { cp $< $@.new && mv $@.new $@; }

.PHONY: FORCE
FORCE:

-include $(shell find $(TOOL_OUT) -name '*.d' 2>/dev/null)
