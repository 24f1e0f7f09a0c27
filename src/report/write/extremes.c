#include "report/write/extremes.h"

#include <math.h>

typedef struct {
    guint index;
    int tier, kind;
    double size;
    guint turn; /* its place among those of its tier and kind */
} Claim;

static int by_size(const void *first, const void *second) {
    const Claim *a = first, *b = second;
    return a->tier - b->tier ?: a->kind - b->kind ?: (a->size < b->size) - (a->size > b->size);
}

static int by_turn(const void *first, const void *second) {
    const Claim *a = first, *b = second;
    return a->tier - b->tier ?: (a->turn > b->turn) - (a->turn < b->turn);
}

static int by_index(const void *first, const void *second) {
    const Claim *a = first, *b = second;
    return (a->index > b->index) - (a->index < b->index);
}

GPtrArray *choose_extremes(const GPtrArray *items, guint most,
                           Weight (*weigh)(const void *item, const void *context),
                           const void *context) {
    g_autoptr(GArray) array = g_array_new(FALSE, FALSE, sizeof(Claim));
    Claim *claims = (Claim *)(void *)g_array_set_size(array, items->len)->data, *ends[2] = {NULL};
    double reach[2] = {-INFINITY, -INFINITY};
    for (guint i = 0; i < items->len; i++) {
        Weight weight = weigh(items->pdata[i], context);
        int kind = isnan(weight.change) ? 0 : weight.change > 0 ? 1 : 2;
        claims[i] = (Claim){i, weight.tier, kind, kind ? fabs(weight.change) : 0, 0};
        for (int end = 0; end < 2; end++) {
            double towards = end ? -weight.change : weight.change;
            ends[end] = towards > reach[end] ? &claims[i] : ends[end];
            reach[end] = fmax(reach[end], towards);
        }
    }
    for (int end = 0; end < 2; end++)
        if (ends[end])
            ends[end]->tier = -1;
    g_array_sort(array, by_size);
    for (guint i = 1; i < array->len; i++)
        if (claims[i].tier == claims[i - 1].tier && claims[i].kind == claims[i - 1].kind)
            claims[i].turn = claims[i - 1].turn + 1;
    g_array_sort(array, by_turn);
    g_array_sort(g_array_set_size(array, MIN(most, array->len)), by_index);
    GPtrArray *chosen = g_ptr_array_new();
    for (guint i = 0; i < array->len; i++)
        g_ptr_array_add(chosen, items->pdata[g_array_index(array, Claim, i).index]);
    return chosen;
}
