# Builds the tool and its worker. A sanitized build has its own directory, because a sanitized
# module needs a sanitized worker.

BIN = build$(if $(call on,SANITIZE),/sanitize)
ABBA = $(BIN)/abba
WORKER = $(BIN)/abba-worker
PRELOAD = $(BIN)/abba-turns.so
TOOL = $(ABBA) $(WORKER) $(PRELOAD)

TOOL_PACKAGES = glib-2.0 gsl json-c
TOOL_INCLUDES := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(TOOL_PACKAGES) 2>/dev/null))
TOOL_LIBS := $(shell pkg-config --libs $(TOOL_PACKAGES) 2>/dev/null) -lm
TOOL_CPPFLAGS = -std=gnu11 -D_GNU_SOURCE -Isrc -Iinclude $(TOOL_INCLUDES)
TOOL_FLAGS = -O2 -g $(SANITIZERS)
TOOL_QUICK_FLAGS = -O1 $(if $(call on,DEBUG)$(call on,SANITIZE),,-g0)
TOOL_OUT := build/tool/$(shell { $(CC) --version; \
  echo $(call quote,$(CC) $(TOOL_FLAGS) $(TOOL_QUICK_FLAGS) $(C_WARNINGS)); } 2>&1 | cksum | cut -d' ' -f1)

WORKER_SOURCES := $(sort $(wildcard src/worker/*.c))
PRELOAD_SOURCE = src/measure/runners/program_preload.c
TOOL_SOURCES := $(filter-out src/watch/% src/worker/sampler/% $(WORKER_SOURCES) $(PRELOAD_SOURCE),\
  $(sort $(wildcard src/*/*.c src/*/*/*.c)))
WORKER_OBJECTS := $(WORKER_SOURCES:%.c=$(TOOL_OUT)/%.o)
TOOL_OBJECTS := $(TOOL_SOURCES:%.c=$(TOOL_OUT)/%.o)

COMPILE_TOOL = $(CC) $(TOOL_CPPFLAGS) $(C_WARNINGS) $(TOOL_FLAGS) $(QUICK_FLAGS) -MMD -MP -MT $@

# Renamed into place, so that a killed build leaves no half of an object.
$(TOOL_OUT)/%.o: %.c scripts/make/tool.mk
	@$(announce)mkdir -p $(@D)
	$(Q)$(COMPILE_TOOL) $(GLIB_FLAGS) -MF $(@:.o=.d) -c $< -o $@.new && mv $@.new $@

# The tool only waits for the worker, so it is compiled for a quick build: less optimised, with
# debugging information only for DEBUG=1 or SANITIZE=1, and with GLib's headers read once. The
# worker holds the timing code, and takes none of this.
GLIB_HEADER = $(TOOL_OUT)/glib-once.h
$(TOOL_OBJECTS) $(GLIB_HEADER).gch: private QUICK_FLAGS = $(TOOL_QUICK_FLAGS)
$(TOOL_OBJECTS): private GLIB_FLAGS = -include $(GLIB_HEADER)
$(TOOL_OBJECTS): $(GLIB_HEADER).gch

$(GLIB_HEADER).gch: scripts/make/tool.mk
	@mkdir -p $(@D) && printf '#include <%s>\n' glib.h math.h stdio.h >$(GLIB_HEADER)
	$(Q)$(subst -MMD,-MD,$(COMPILE_TOOL)) -MF $(GLIB_HEADER).d -x c-header $(GLIB_HEADER) -o $@.new && \
	  mv $@.new $@

$(TOOL_OUT)/abba: $(TOOL_OBJECTS)
	$(Q)$(CC) $(TOOL_FLAGS) $(LDFLAGS) $^ $(TOOL_LIBS) -o $@

# The worker links libc alone: GSL's own cblas_sgemm would displace OpenBLAS's in a module.
$(TOOL_OUT)/abba-worker: $(WORKER_OBJECTS)
	$(Q)$(CC) $(TOOL_FLAGS) $(LDFLAGS) $^ -ldl -lm -o $@

# It is preloaded into a user's build, whose programs have no sanitizer.
WATCH = $(BIN)/abba-watch.so
$(ABBA): | $(WATCH)
$(WATCH): src/watch/reads.c scripts/make/tool.mk
	@mkdir -p $(@D)
	$(Q)$(CC) -std=gnu11 -D_GNU_SOURCE $(C_WARNINGS) -O2 -shared -fPIC $< -ldl -o $@.new && mv $@.new $@

# Likewise, into a Google Benchmark program.
$(ABBA): | $(PRELOAD)
$(TOOL_OUT)/abba-turns.so: $(PRELOAD_SOURCE) $(PRELOAD_SOURCE:.c=.h) scripts/make/tool.mk
	@mkdir -p $(@D)
	$(Q)$(CC) $(TOOL_CPPFLAGS) $(C_WARNINGS) -O2 -fPIC -shared $< -ldl -o $@

# Compared by content, so that going back to an earlier compiler brings its binary back.
$(TOOL): $(BIN)/%: $(TOOL_OUT)/% FORCE
	@mkdir -p $(@D)
	$(Q)cmp -s $< $@ || { cp $< $@.new && mv $@.new $@; }

.PHONY: FORCE
FORCE:

-include $(shell find $(TOOL_OUT) -name '*.d' 2>/dev/null)
