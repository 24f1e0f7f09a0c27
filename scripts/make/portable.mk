# A tool to carry to a machine that lacks its packages. GLib, GSL and json-c are linked into it, so
# it needs only a libc that is no older than this machine's.

PORTABLE = build/portable
PORTABLE_HELPERS = $(WORKER) $(PRELOAD) $(WATCH)
PORTABLE_LIBS = $(filter-out -lm -ldl -lrt -lpthread -pthread,\
  $(shell pkg-config --static --libs $(TOOL_PACKAGES)))

# It goes without libdw, and its `abba explain` says so.
PORTABLE_OBJECTS = $(filter-out %/$(LIBDW_READER:.c=.o),$(TOOL_OBJECTS))

.PHONY: portable
portable: $(PORTABLE_OBJECTS) $(PORTABLE_HELPERS) ## build/portable/abba, which needs no library but libc
	$(if $(call on,SANITIZE),$(error a sanitized tool is not portable))
	$(Q)mkdir -p $(PORTABLE) && install -s $(PORTABLE_HELPERS) $(PORTABLE)
	$(Q)$(CC) $(TOOL_CPPFLAGS) $(TOOL_FLAGS) $(LDFLAGS) -s $(LIBDW_READER) $(PORTABLE_OBJECTS) \
	  -Wl,-Bstatic $(PORTABLE_LIBS) -Wl,-Bdynamic -pthread -ldl -lm -o $(PORTABLE)/abba.new
	$(Q)mv $(PORTABLE)/abba.new $(PORTABLE)/abba
