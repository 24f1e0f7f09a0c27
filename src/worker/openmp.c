/* One OpenMP runtime for a whole process. With gcc's on one side and LLVM's on the other, each
 * side would compete with the other's spinning pool. LLVM's has gcc's entry points too. */
#include "worker/loader.h"

#include "worker/answer.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

bool openmp_share(const Job *job) {
    const char *first = job->sides[0].llvm_openmp;
    const char *last = job->sides[job->side_count - 1].llvm_openmp;
    if (!*first && !*last)
        return true;
    /* gcc's runtime still loads. Asked to bind, it would pin this thread, and LLVM's would then
     * see one CPU. */
    if (strcmp(first, last) != 0) {
        unsetenv("OMP_PROC_BIND");
        unsetenv("OMP_PLACES");
        unsetenv("GOMP_CPU_AFFINITY");
    }
    return dlopen(*last ? last : first, RTLD_NOW | RTLD_GLOBAL) ||
           answer_fail("cannot load the OpenMP runtime: %s", dlerror());
}

void *openmp_function(void *module, const char *name) {
    void *own = dlsym(module, name), *shared = dlsym(RTLD_DEFAULT, name);
    return own && shared ? shared : own;
}

const char *openmp_llvm_file(void *module) {
    void *entry = dlsym(module, "__kmpc_fork_call");
    Dl_info place;
    return entry && dladdr(entry, &place) ? place.dli_fname : NULL;
}
