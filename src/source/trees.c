#include "source/trees.h"

#include "source/git.h"

bool trees_set(char *first, const char *first_text, char *second, const char *second_text) {
    if (!git_is_object_id(first_text) || !git_is_object_id(second_text))
        return false;
    g_strlcpy(first, first_text, OBJECT_ID_SIZE);
    g_strlcpy(second, second_text, OBJECT_ID_SIZE);
    return true;
}

bool trees_from_side(const Side *side, Trees *trees) {
    *trees = (Trees){0};
    return trees_set(trees->kernels, side_get(side, "kernels-tree"), trees->include,
                     side_get(side, "include-tree")) ||
           trees_set(trees->source, side_get(side, "source-tree"), trees->digest,
                     side_get(side, "source-digest"));
}

void trees_to_side(const Trees *trees, Side *side) {
    if (*trees->kernels) {
        side_set(side, "kernels-tree", trees->kernels);
        side_set(side, "include-tree", trees->include);
    } else if (*trees->source) {
        side_set(side, "source-tree", trees->source);
        side_set(side, "source-digest", trees->digest);
    }
}

char *trees_key(const Trees *trees) {
    return *trees->source ? g_strndup(trees->digest, 32)
                          : g_strdup_printf("%.16s-%.16s", trees->kernels, trees->include);
}
