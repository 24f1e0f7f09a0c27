#include "measure/suite.h"
#include "support/test.h"

#include <abba.h>
#include <dlfcn.h>

static void the_quick_suite_has_a_case_of_every_operator(void **state) {
    (void)state;
    g_autoptr(Suite) suite = suite_open("suites/quick", ".", NULL);
    assert_non_null(suite);
    const abba_module *module =
        dlsym(dlopen(g_getenv("KERNEL_MODULE"), RTLD_NOW), "abba_descriptor");
    assert_true(module && module->operators < module->operators_end);
    for (const abba_operator *const *op = module->operators; op < module->operators_end; op++) {
        g_autofree char *start = g_strconcat((*op)->name, "/", NULL);
        bool found = false;
        for (guint i = 0; i < suite->cases->len; i++) {
            const char *name = ((const Case *)suite->cases->pdata[i])->name;
            found |= g_str_has_prefix(name, start) || g_str_equal(name, (*op)->name);
        }
        if (!found)
            fail_msg("`make perf` would not see %s: add a small case to suites/quick", (*op)->name);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_quick_suite_has_a_case_of_every_operator)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
