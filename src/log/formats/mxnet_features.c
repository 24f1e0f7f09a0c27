/* MXNet's feature lists: "✔ CUDA" and "✖ DEBUG", on one line or many. */
#include "log/formats/formats.h"

#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
#define EMOJI_STYLE "\xef\xb8\x8f"
#define MARK_LEAD '\xe2' /* the first byte of every mark */

const char *after_mark(const char *text, bool *on) {
    if (*text != MARK_LEAD)
        return NULL;
    gunichar mark = g_utf8_get_char(text);
    *on = g_utf8_strchr("✔✓✅", -1, mark) != NULL;
    if (!*on && !g_utf8_strchr("✖✗✘✕❌", -1, mark))
        return NULL;
    text = g_utf8_next_char(text);
    text += g_str_has_prefix(text, EMOJI_STYLE) ? strlen(EMOJI_STYLE) : 0;
    return text + strspn(text, " ");
}

char *next_feature(const char **text, bool *on) {
    for (const char *at = *text; (at = strchr(at, MARK_LEAD)); at++) {
        const char *name = after_mark(at, on);
        size_t length = name && g_ascii_isupper(*name) ? strspn(name, NAME_CHARACTERS) : 0;
        if (length < 2)
            continue;
        /* In a checklist's "✔ CI passes", a sentence follows. */
        const char *end = name + length;
        if (g_ascii_isalpha(*end) || (*end == ' ' && g_ascii_islower(end[1])))
            continue;
        *text = end;
        return g_strndup(name, length);
    }
    return NULL;
}

bool has_features(const char *text) {
    bool on = false;
    g_autofree char *name = next_feature(&text, &on);
    return name != NULL;
}

bool read_features(Draft *draft, const char *line) {
    bool on = false, found = false;
    for (char *name; (name = next_feature(&line, &on)); g_free(name)) {
        draft_set(draft, name, on ? "on" : "off");
        found = true;
    }
    return found;
}
