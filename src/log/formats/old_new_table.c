/* Tables with a column for each side, as benchcmp and the first benchstat print them. */
#include "log/formats/formats.h"

/* Reads a time, and moves past the "± 2%" that may follow it. */
static int read_cell(const Words *words, int index, Number *number) {
    int next = words_number(words, index, number);
    if (next && word_in(words->at[next], " ± +- +/- "))
        return MIN(next + 2, words->count);
    return next + (next && g_str_has_prefix(words->at[next], "±"));
}

Shape read_comparison_row(Candidate *candidate) {
    const Layout *layout = candidate->layout;
    const Words *words = candidate->words;
    int before = layout->position[COLUMN_BEFORE], after = layout->position[COLUMN_AFTER];
    if (!before || !candidate->in_table || layout->delimiter || g_str_has_suffix(words->at[0], ":"))
        return SHAPE_OTHER;
    if (strstr(words->line, "[Geo mean]") || g_str_equal(words->at[0], "geomean"))
        return SHAPE_ASIDE;
    int index = candidate->name_words = words_symbol(words);
    for (int column = 1; column <= MAX(before, after); column++) {
        Number number;
        index = read_cell(words, index, &number);
        if (!index)
            return SHAPE_OTHER;
        if (column != before && column != after)
            continue;
        double unit = layout->unit_ns[column == before ? COLUMN_BEFORE : COLUMN_AFTER];
        if (unit == 0 && number.unit_ns == 0)
            return bad_row(candidate, "neither it nor the header gives a unit");
        row_set_time(column == before ? &candidate->row : &candidate->after, &number, unit);
    }
    /* Three values are a row of Google Benchmark's, below the table. */
    Number number;
    gint64 calls = 0;
    bool counted = parse_calls(words->at[index], &calls) && words_number(words, index, &number);
    return counted && layout->count == 2 ? SHAPE_OTHER : SHAPE_PAIR;
}
