EXTRA_CHECKS += check-rooms-rules

check-rooms-rules:
	$(Q)$(PYTHON) -B tests/rooms/rules.py
