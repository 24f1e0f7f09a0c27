/* Prints the JSON on standard input as lines of "PATH TYPE VALUE", for the shell to read.
 * A path is like .results[0].name, and the value of an array is its length. */
#include <glib.h>
#include <json.h>
#include <stdio.h>

static void flatten(const char *path, json_object *node) {
    switch (json_object_get_type(node)) {
    case json_type_null:
        printf("%s null null\n", path);
        break;
    case json_type_int:
    case json_type_double:
        printf("%s number %.9g\n", path, json_object_get_double(node));
        break;
    case json_type_boolean:
        printf("%s boolean %s\n", path, json_object_get_string(node));
        break;
    case json_type_string: {
        g_autofree char *text = g_strdup(json_object_get_string(node));
        printf("%s string %s\n", path, g_strdelimit(text, "\n", ' '));
        break;
    }
    case json_type_array:
        printf("%s array %zu\n", path, json_object_array_length(node));
        for (size_t i = 0; i < json_object_array_length(node); i++) {
            g_autofree char *item = g_strdup_printf("%s[%zu]", path, i);
            flatten(item, json_object_array_get_idx(node, i));
        }
        break;
    case json_type_object: {
        printf("%s object\n", *path ? path : ".");
        json_object_object_foreach(node, key, value) {
            g_autofree char *member = g_strconcat(path, ".", key, NULL);
            flatten(g_strdelimit(member, " ", '_'), value);
        }
        break;
    }
    }
}

int main(void) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int byte = getchar(); byte != EOF; byte = getchar())
        g_string_append_c(text, (char)byte);
    json_tokener *tokener = json_tokener_new();
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    json_object *root = json_tokener_parse_ex(tokener, text->str, (int)text->len + 1);
    json_tokener_free(tokener);
    if (!root)
        return 1;
    flatten("", root);
    json_object_put(root);
    return 0;
}
