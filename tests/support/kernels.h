/* Runs the built-in kernels on a test's own inputs. */
#ifndef TESTS_SUPPORT_KERNELS_H
#define TESTS_SUPPORT_KERNELS_H

#include <abba.h>
#include <stdbool.h>

/* Whether this CPU has the version's instruction set. If not, says that it was skipped. */
bool runs_here(const abba_version *version);

/* Looks at one version's result. The call has the buffers and their layout; `label` names the
 * version, its instruction set and its threads, for messages. */
typedef void (*KernelInspector)(const abba_call *call, const char *label, void *context);

/* Runs the case ("operator key=value ...") on every version that computes something, on every
 * instruction set here, with 1 and 3 threads. `inputs` has the values of each input buffer, by
 * buffer index; NULL, or a NULL entry, leaves the seeded ones. Outputs are poisoned, buffers end
 * at guard pages, and call->number is 0. Fails if no version ran. */
void for_each_version(const char *case_text, const void *const *inputs, KernelInspector inspect,
                      void *context);

/* The same, requiring that the last buffer be these floats, each within the tolerance. */
void assert_all_versions_give(const char *case_text, const void *const *inputs,
                              const float *expected, int64_t count, double tolerance);

/* The same, requiring the reference's answer on seeded inputs, with the given cache sizes. */
void assert_all_versions_match_reference(const char *case_text, abba_caches caches);

#endif
