EXTRA_CHECKS += check-install-tarball check-install-clone

check-install-tarball check-install-clone: check-install-%: $(SHIM_OUT)/libshim.so
	$(Q)SHIM_LIBRARY=$(SHIM_PATH) tests/install/check-install $*
