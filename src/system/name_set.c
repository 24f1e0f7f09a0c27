#include "system/name_set.h"

GPtrArray *names_new(void) {
    return g_ptr_array_new_with_free_func(g_free);
}

bool names_have(const GPtrArray *names, const char *name) {
    return g_ptr_array_find_with_equal_func((GPtrArray *)names, name, g_str_equal, NULL);
}

void names_add(GPtrArray *names, const char *name) {
    guint place = 0;
    while (place < names->len && strverscmp(names->pdata[place], name) < 0)
        place++;
    if (!names_have(names, name))
        g_ptr_array_insert(names, (int)place, g_strdup(name));
}

char *names_join(const GPtrArray *names) {
    GString *text = g_string_new(names->len ? "" : "none");
    for (guint i = 0; i < names->len; i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
    return g_string_free(text, FALSE);
}
