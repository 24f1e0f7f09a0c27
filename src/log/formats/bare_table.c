/* Tables of bare numbers. TensorFlow's older harness prints the time first, Eigen's prints the
 * iterations first, and the header, where it was pasted too, tells which. */
#include "log/formats/formats.h"

enum { MAX_NUMBERS = 8 };

typedef struct {
    int first, count; /* as indices of words */
    Rates rates;
    bool rated; /* a rate follows them directly */
} Numbers;

static bool is_number(const Words *words, int index) {
    Number number;
    gint64 calls = 0;
    Rates rates;
    return (words_number(words, index, &number) == index + 1 ||
            parse_calls(words->at[index], &calls)) &&
           !words_rate(words, index, false, &rates);
}

/* The numbers start in the second column, or failing any sign of columns, after the name. */
static Numbers find_numbers(const Words *words) {
    Numbers numbers = {.first = words_symbol(words)};
    int column = numbers.first;
    while (column < words->count && !words_spaced(words, column))
        column++;
    if (!is_number(words, numbers.first))
        numbers.first = column;
    while (numbers.count < MAX_NUMBERS && is_number(words, numbers.first + numbers.count))
        numbers.count++;
    numbers.rated = words_rate(words, numbers.first + numbers.count, false, &numbers.rates) > 0;
    return numbers;
}

/* Eigen's harness rounds its iterations to 1, 2 or 5 and then zeros. */
static bool is_round(const char *word) {
    return strchr("125", *word) && !word[1 + strspn(word + 1, "0,kM")];
}

/* Finds the time in a row with no header above it. Returns its position, or 0. */
static int guess_time(Candidate *candidate, const Numbers *numbers) {
    const char *const *at = candidate->words->at + numbers->first;
    if (numbers->count >= 3) {
        candidate->remark = "no header: the columns are taken as Time(ns), CPU(ns), Iterations";
        return 1;
    }
    if (numbers->count < 2)
        return 0;
    if (numbers->rates.items > 0 || (!is_round(at[0]) && is_round(at[1]))) {
        candidate->remark = "no header: the columns are taken as Time(ns), Iterations";
        return 1;
    }
    candidate->remark = "no header: the columns are taken as iterations, ns/op";
    return is_round(at[0]) && !is_round(at[1]) ? 2 : 0;
}

static Shape take(Candidate *candidate, const Numbers *numbers, int time, int calls, double unit) {
    const Words *words = candidate->words;
    Number number;
    int end = words_number(words, numbers->first + time - 1, &number);
    if (!end)
        return bad_row(candidate, "its time is not a number");
    if (unit == 0 && number.unit_ns == 0)
        return bad_row(candidate, "neither it nor the header gives a unit");
    if (calls > 0 && calls <= numbers->count &&
        !parse_calls(words->at[numbers->first + calls - 1], &candidate->row.calls))
        return bad_row(candidate, "its iterations are not a whole number");
    row_set_time(&candidate->row, &number, unit);
    candidate->row.format = candidate->layout->format ?: "a table with no header";
    candidate->open_ended = end == words->count;
    /* Only Google's harness prints a CPU column. */
    bool google = numbers->count > 2 || candidate->layout->has_cpu;
    words_rates(words, numbers->first + numbers->count, google, &candidate->row.rates);
    return SHAPE_ROW;
}

static Shape follow_header(Candidate *candidate, Numbers *numbers) {
    const Layout *layout = candidate->layout;
    const Words *words = candidate->words;
    int skipped = layout->position[COLUMN_NAME], columns = layout->count - skipped;
    int time = layout->position[COLUMN_TIME] - skipped;
    int calls = layout->position[COLUMN_CALLS] - skipped;
    const Column *column = &layout->columns[layout->position[COLUMN_TIME] - 1];

    if (time < 1 || (layout->delimiter && layout->position[COLUMN_PARAMETER]) ||
        (numbers->count < columns && time > 1))
        return bad_row(candidate, "a column is missing, or two ran together");
    /* A further number is a label if it stands apart, and a broken time if it does not. */
    if (numbers->count > columns && (time > 1 || !words_spaced(words, numbers->first + 1)))
        return bad_row(candidate, "it has more numbers than the header has columns");
    candidate->row.partial = numbers->count < columns;
    return take(candidate, numbers, time, numbers->count == columns ? calls : 0,
                column->unit.rate || layout->paired ? 0 : column->unit.ns);
}

Shape read_unitless_row(Candidate *candidate) {
    const Words *words = candidate->words;
    const Layout *layout = candidate->layout;
    Numbers numbers = find_numbers(words);
    /* The name ends in a number, as in "Sort 1000". */
    if (layout->count && numbers.count == layout->count + 1 &&
        !words_spaced(words, numbers.first) && words_spaced(words, numbers.first + 1))
        numbers.first++, numbers.count--;
    if (numbers.count == 0 || is_number(words, 0) ||
        g_str_has_suffix(words->at[numbers.first - 1], ":"))
        return SHAPE_OTHER;
    candidate->name_words = numbers.first;
    bool symbol = words_symbol(words) == numbers.first, spaced = words_spaced(words, numbers.first);
    const char *after = words->at[numbers.first + numbers.count];
    bool sure = (symbol && has_benchmark_name(words) && (spaced || numbers.count > 1 || !*after)) ||
                (numbers.rated && numbers.count > 1 && (symbol || spaced));
    if (sure && numbers.count == 2 && numbers.rates.flops > 0 && layout->count != 2)
        return take(candidate, &numbers, 2, 1, 1);
    if (layout->position[COLUMN_TIME]) {
        bool fits = numbers.count > 1 && numbers.count == layout->count;
        bool likely =
            fits ? symbol + spaced + candidate->in_table >= 2 : spaced && candidate->in_table;
        return sure || likely ? follow_header(candidate, &numbers) : SHAPE_OTHER;
    }
    if (!sure)
        return SHAPE_OTHER;
    if (layout->seen)
        return bad_row(candidate, "its header names no column of times");
    int time = guess_time(candidate, &numbers);
    if (!time)
        return bad_row(candidate, "without a header, nothing tells which number is the time");
    return take(candidate, &numbers, time, time == 2 ? 1 : MIN(numbers.count, 3), 1);
}
