# Installing, and the source tarball. The tool finds its files from its own place, so only the
# pkg-config file knows PREFIX.

PREFIX = /usr/local
DESTDIR =
RELEASE := $(shell sed -n 's/.*ABBA_RELEASE "\(.*\)"/\1/p' src/cli/release.h)

installed = $(call quote,$(DESTDIR)$(PREFIX)/$1)
INSTALLED_FOLDERS = include/abba_cuda lib/abba libexec/abba share/abba share/doc/abba
INSTALLED_FILES = bin/abba bin/abba-slurm include/abba.h include/abba_cuda.h lib/pkgconfig/abba.pc \
  share/man/man1/abba.1 share/bash-completion/completions/abba
SHARED_DATA = include kernels suites scripts/init $(wildcard scripts/python/*.py) \
  scripts/make/object scripts/make/objects.mk \
  $(filter-out plots/out,$(wildcard plots/*)) $(wildcard baselines/*.log) baselines/published
REMOVE_INSTALLED = rm -rf $(foreach path,$(INSTALLED_FOLDERS) $(INSTALLED_FILES),$(call installed,$(path)))

.PHONY: install uninstall dist

# The installed module stands in for a default build, so no variable of this make may reach it.
build/default-side: $(KERNEL_MODULE) FORCE
	$(Q)env -u CC MAKEFLAGS= make -sB --no-print-directory -f kernels/build.mk \
	  -f scripts/make/objects.mk side >$@

build/abba.1: docs/abba.1.in scripts/man-page $(ABBA)
	$(Q)scripts/man-page $(ABBA) <$< >$@

install: all build/default-side build/abba.1 ## install under [PREFIX=/usr/local], staged in [DESTDIR=]
	$(if $(filter /%,$(firstword $(PREFIX))),,$(error PREFIX must be an absolute path))
	$(Q)$(REMOVE_INSTALLED)
	$(Q)install -D $(ABBA) $(call installed,bin/abba)
	$(Q)install -D scripts/abba-slurm $(call installed,bin/abba-slurm)
	$(Q)install -D $(WORKER) $(call installed,libexec/abba/abba-worker)
	$(Q)install -D $(WATCH) $(call installed,libexec/abba/abba-watch.so)
	$(Q)install -D -m 644 $(PRELOAD) $(call installed,libexec/abba/abba-turns.so)
	$(if $(SAMPLER),$(Q)install -D -m 644 $(SAMPLER) $(call installed,libexec/abba/abba-sampler.so))
	$(Q)install -D "$$(sed -n 's/^module //p' build/default-side)" $(call installed,lib/abba/kernels.so)
	$(Q)install -D -m 644 -t $(call installed,include) include/*.h
	$(Q)install -D -m 644 -t $(call installed,include/abba_cuda) include/abba_cuda/*
	$(Q)install -D -m 644 build/abba.1 $(call installed,share/man/man1/abba.1)
	$(Q)install -D -m 644 scripts/completion.bash $(call installed,share/bash-completion/completions/abba)
	$(Q)install -D -m 644 -t $(call installed,share/doc/abba/docs) docs/*.md
	$(Q)install -D -m 644 -t $(call installed,share/doc/abba/docs/images) docs/images/*
	$(Q)install -D -m 644 -t $(call installed,share/doc/abba/docs/examples) docs/examples/*
	$(Q)install -D -m 644 -t $(call installed,share/doc/abba/baselines) baselines/*.md
	$(Q)install -m 644 README.md $(call installed,share/doc/abba)
	$(Q)install -d $(call installed,share/abba)
	$(Q)cp -R --parents $(SHARED_DATA) $(call installed,share/abba)
	$(Q){ cc --version; sed 's|^module .*|module ../../lib/abba/kernels.so|' build/default-side; } \
	  >$(call installed,share/abba/installed)
	$(Q)chmod -R a+rX $(call installed,share/abba)
	$(Q){ printf 'prefix=%s\n' $(call quote,$(subst $() ,\ ,$(PREFIX))); \
	  sed 's/@RELEASE@/$(RELEASE)/' scripts/abba.pc.in; } | \
	  install -D -m 644 /dev/stdin $(call installed,lib/pkgconfig/abba.pc)
	@echo installed $(call installed,bin/abba)

uninstall: ## remove what install put under [PREFIX=/usr/local]
	$(Q)$(REMOVE_INSTALLED)

dist: ## abba-RELEASE.tar.gz, from the last commit
	$(Q)git archive --prefix=abba-$(RELEASE)/ -o abba-$(RELEASE).tar.gz HEAD
	@echo wrote abba-$(RELEASE).tar.gz
