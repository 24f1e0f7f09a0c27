#include "source/trees.h"

#include "source/git.h"

static const char *const keys[2][2] = {{"kernels-tree", "include-tree"},
                                       {"source-tree", "source-digest"}};

bool trees_set(Trees *trees, bool whole, const char *first, const char *second) {
    if (!git_is_object_id(first) || !git_is_object_id(second))
        return false;
    trees->whole = whole;
    g_strlcpy(trees->ids[0], first, OBJECT_ID_SIZE);
    g_strlcpy(trees->ids[1], second, OBJECT_ID_SIZE);
    return true;
}

bool trees_from_side(const Side *side, Trees *trees) {
    return trees_set(trees, false, side_get(side, keys[0][0]), side_get(side, keys[0][1])) ||
           trees_set(trees, true, side_get(side, keys[1][0]), side_get(side, keys[1][1]));
}

void trees_to_side(const Trees *trees, Side *side) {
    for (int i = 0; i < 2 && *trees->ids[i]; i++)
        side_set(side, keys[trees->whole][i], trees->ids[i]);
}

char *trees_key(const Trees *trees) {
    return trees->whole ? g_strndup(trees->ids[1], 32)
                        : g_strdup_printf("%.16s-%.16s", trees->ids[0], trees->ids[1]);
}

bool trees_equal(const Trees *first, const Trees *second) {
    g_autofree char *one = trees_key(first), *other = trees_key(second);
    return *first->ids[0] && g_str_equal(one, other);
}
