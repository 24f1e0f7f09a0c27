# It builds some thirty modules.
CHECKS := $(filter-out check-modules-examples,$(CHECKS))
EXTRA_CHECKS += check-modules-examples
