/* Today's benchstat, rewritten as a table of two sides. It has the files on one line and their unit
 * on the next, and leaves a missing figure blank, so that only its place tells whose a figure is.
 */
#include "log/formats/formats.h"

char *benchstat_header(Draft *draft, Benchstat *table, const char *raw, const char *line) {
    if (*line != '|' || !strstr(line, "  vs base") || !draft->above_line)
        return NULL;
    g_auto(GStrv) files = split_cells(draft->above_line, '|'), units = split_cells(line, '|');
    const LogHints *hints = draft->reader->hints;
    *table = (Benchstat){.files = MIN((int)g_strv_length(units), MAX_WORDS), .picked = {0, 1}};
    const char *bar = line;
    for (int i = 0; bar && i < table->files; i++, bar = strchr(bar + 1, '|'))
        table->edges[i] = g_utf8_pointer_to_offset(raw, bar);
    int named[ROLE_BOTH] = {-1, -1, -1};
    for (int i = MIN((int)g_strv_length(files), hints->sides ? table->files : 2); i-- > 0;)
        named[side_named(hints, files[i])] = i;
    bool found = named[ROLE_BEFORE] >= 0 && named[ROLE_AFTER] >= 0;
    if (found)
        table->picked[0] = named[ROLE_BEFORE], table->picked[1] = named[ROLE_AFTER];
    if (table->files > 2)
        draft_leave(draft, hints->sides ? "the other files" : "every file after the second");
    char **titles = found && hints->sides ? hints->sides : (char *[]){"old", "new"};
    return g_strdup_printf("name\t%s %s\t%s %s\tdelta", titles[0], units[0], titles[1], units[0]);
}

const char *benchstat_row(Draft *draft, const Benchstat *table, const char *raw, const char *line) {
    static GRegex *figure;
    g_autoptr(GMatchInfo) match = NULL;
    int count = 0, name = 0;
    for (const char *at = line; (at = strstr(at, " ± ")); at++)
        count++;
    if (count > table->files ||
        !pattern_matches(&figure, " (?<time>\\S+ ± +\\S+)(?:[^(±]*(?<runs>\\(p=[^)]*\\)))?", line,
                         &match))
        return line;
    g_match_info_fetch_pos(match, 0, &name, NULL);
    g_autofree char *text = g_strchomp(g_strndup(line, (size_t)name));
    if (count < table->files &&
        g_utf8_pointer_to_offset(raw, line + strlen(text)) > table->edges[0]) {
        reader_reject(draft->reader, line, "a figure is missing, and the columns are not aligned");
        return NULL;
    }
    g_auto(GStrv) cells = g_strsplit(",,", ",", 3);
    for (int file = 0; g_match_info_matches(match); file++, g_match_info_next(match, NULL)) {
        int end = 0;
        g_match_info_fetch_pos(match, 1, NULL, &end);
        long place = g_utf8_pointer_to_offset(raw, line + end);
        while (count < table->files && file + 1 < table->files &&
               place > table->edges[file + 1] + 1)
            file++;
        if (file != table->picked[0] && file != table->picked[1])
            continue;
        g_free(cells[file == table->picked[1]]), g_free(cells[2]);
        cells[file == table->picked[1]] = pattern_group(match, "time");
        cells[2] = pattern_group(match, "runs");
    }
    g_autofree char *row = g_strjoin("\t", text, cells[0], cells[1], cells[2], NULL);
    return draft_intern(draft, row);
}
