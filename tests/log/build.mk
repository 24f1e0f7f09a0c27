# Real logs belong to their authors, so they live beside the project and not in it.
SHARED = ../shared

EXTRA_CHECKS += check-shared-logs
check-shared-logs: $(TOOL)
	$(Q)if [ -d $(SHARED)/logs ]; then \
	  python3 $(SHARED)/check-logs && python3 tests/log/real_logs.py $(ABBA) $(SHARED)/logs; \
	else echo "SKIPPED: real logs: there is no $(SHARED)/logs"; fi
