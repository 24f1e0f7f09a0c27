/* abba list: the operators and versions that a side holds. */
#include "cli/plan.h"
#include "report/inventory.h"
#include "system/name_set.h"

#include <stdio.h>

static void listed_clear(void *listed) {
    g_free(((Listed *)listed)->isas);
}

/* One row stands for all the instruction sets of a version. */
static void add_version(GArray *rows, const CatalogOperator *op, const CatalogVersion *version) {
    for (guint i = 0; i < rows->len; i++) {
        Listed *row = &g_array_index(rows, Listed, i);
        if (row->op == op->name && g_str_equal(row->version, version->name) &&
            g_str_equal(row->device, version->device)) {
            g_autofree char *earlier = row->isas;
            row->isas = g_strconcat(earlier, *earlier ? "," : "", version->isa, NULL);
            return;
        }
    }
    const char *role = version->flags & ABBA_YARDSTICK ? "yardstick"
                       : version->current              ? "current"
                                                       : "";
    Listed row = {op->name,         op->parameters, version->name,         version->device,
                  version->summary, role,           g_strdup(version->isa)};
    g_array_append_val(rows, row);
}

static int by_name(const void *a, const void *b) {
    const Listed *left = a, *right = b;
    int order = strcmp(left->op, right->op);
    return order ? order : strverscmp(left->version, right->version);
}

static void add_target(GArray *rows, const Target *target, const char *glob) {
    const Catalog *catalog = target->catalog;
    for (guint o = 0; o < catalog->operators->len; o++) {
        const CatalogOperator *op = &g_array_index(catalog->operators, CatalogOperator, o);
        for (guint v = 0; v < catalog->versions->len; v++) {
            const CatalogVersion *version = &g_array_index(catalog->versions, CatalogVersion, v);
            if ((g_str_equal(version->op, op->name) || g_str_equal(version->op, "*")) &&
                g_str_equal(version->device, target->device) &&
                (!glob || g_pattern_match_simple(glob, op->name)))
                add_version(rows, op, version);
        }
    }
}

int command_list(int argc, char **argv) {
    g_auto(Live) live = {0};
    g_autoptr(GError) error = NULL;
    const Usage usage = {"",
                         0,
                         0,
                         "List the operators, their parameters and their versions.",
                         "abba list --filter 'resize_*'",
                         FLAGS_FORMAT | FLAGS_FILTER,
                         NULL,
                         NULL};
    if (!live_start(&live, usage, LIVE_SIDE | LIVE_TARGET, argc, argv, &error))
        return complain(error);
    g_autoptr(LiveSide) subject = live_open(&live, live.side, live.variables, &error);
    if (!subject)
        return complain(error);

    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Listed));
    g_array_set_clear_func(rows, listed_clear);
    for (int i = 0; i < subject->target_count; i++)
        add_target(rows, &subject->targets[i], live.options.filter);
    g_array_sort(rows, by_name);
    g_autofree char *optional = names_join(subject->targets[0].build.optional);
    const char *format = live.options.format;
    g_autofree char *text =
        g_str_equal(format, "json")
            ? inventory_json(rows, optional)
            : inventory_document(rows, optional, g_str_equal(format, "markdown"));
    fputs(text, stdout);
    return 0;
}
