#include "judge/explain/loop_changes.h"

enum { CACHE_LINE = 64, MOST_MATCHED = 2000 };

#define CALL "^(callq?|blr?) "
/* Work on every lane. A copy between registers, or a clearing, is also how scalars are handled. */
#define PACKED "^(v?p[a-z]|v?\\w+p[sdh][xy]? |v?movdq|v?cvtt?(p[sd]|dq)2|v(broadcast|gather))"
#define NOT_PACKED \
    "^(v?(mov\\w+ %\\w+,%\\w+$|p?(xor|and|or)|unpck|blend)|p(ush|op|refetch|ause|dep|ext ))"

/* What a loop had better not gain. */
static const struct {
    const char *kind, *what, *pattern;
} costs[] = {
    {"division", "divisions", "^(v?div|idiv|[fsu]div)"},
    {"square-root", "square roots", "^[vf]?sqrt"},
    {"conversion", "conversions between number types", "^([vf]?cvt|[su]cvtf)"},
    {"atomic", "atomic operations or fences",
     "^(lock |xchg .*\\(|mfence|dmb|ld(add|set|clr)|lda?xr|cas|swp)"},
    {"gather", "gathers or scatters", "^vp?(gather|scatter)"},
    {"branch", "conditional branches", "^(j(?!mp)|b\\.|[ct]bn?z)"},
};

static const Instruction *instruction_at(const Loop *loop, guint index) {
    return &g_array_index(loop->code, Instruction, loop->first + index);
}

static bool matches(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static guint count_of(const Loop *loop, const char *pattern) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    guint count = 0;
    for (guint i = 0; i < loop->count; i++)
        count += g_regex_match(regex, instruction_at(loop, i)->text, 0, NULL);
    return count;
}

/* A jump within the loop names its target by row, so that equal code reads the same anywhere. */
static const char *placeless(const Loop *loop, guint index) {
    const Instruction *jump = instruction_at(loop, index);
    if (!jump->target || matches(CALL, jump->text))
        return jump->text;
    guint row = 0;
    while (row < loop->count && instruction_at(loop, row)->address < jump->target)
        row++;
    bool before = loop->first && jump->target <= (instruction_at(loop, 0) - 1)->address;
    g_autofree char *text =
        row == loop->count || before ||
                (!loop->first && jump->target < instruction_at(loop, 0)->address)
            ? g_strconcat(jump->text, " <out>", NULL)
        : row ? g_strdup_printf("%s <%+d>", jump->text, (int)row - (int)index)
              : g_strconcat(jump->text, " <top>", NULL);
    return g_intern_string(text);
}

static bool same_operation(const Loop loops[2], guint before, guint after) {
    const char *a = instruction_at(&loops[0], before)->text,
               *b = instruction_at(&loops[1], after)->text;
    size_t length = strcspn(a, " ");
    return length == strcspn(b, " ") && !strncmp(a, b, length);
}

/* The longest common subsequence of operations lines up. What lies between shares rows. */
static void add_rows(GArray *rows, const Loop loops[2]) {
    guint counts[] = {MIN(loops[0].count, MOST_MATCHED), MIN(loops[1].count, MOST_MATCHED)};
    gsize width = counts[1] + 1;
    guint16 *common = g_new0(guint16, (counts[0] + 1) * width);
    for (guint i = counts[0]; i-- > 0;)
        for (guint k = counts[1]; k-- > 0;) {
            guint16 *cell = &common[i * width + k];
            *cell = same_operation(loops, i, k) ? cell[width + 1] + 1 : MAX(cell[1], cell[width]);
        }
    for (guint at[2] = {0}; at[0] < counts[0] || at[1] < counts[1];) {
        bool takes[] = {at[0] < counts[0], at[1] < counts[1]};
        const guint16 *cell = &common[at[0] * width + at[1]];
        if (takes[0] && takes[1] && !same_operation(loops, at[0], at[1]) &&
            cell[width + 1] != *cell)
            takes[cell[width] >= cell[1]] = false;
        LoopRow row = {0};
        for (int s = 0; s < 2; s++) {
            if (!takes[s])
                continue;
            row.text[s] = placeless(&loops[s], at[s]);
            row.ns[s] = loops[s].ns[loops[s].first + at[s]++];
        }
        g_array_append_val(rows, row);
    }
    g_free(common);
}

G_GNUC_PRINTF(3, 4)
static void find(HotLoop *hot, const char *kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    LoopFinding finding = {kind, g_intern_string(message)};
    g_array_append_val(hot->findings, finding);
}

static const char *const widths[] = {"scalar", "128-bit", "256-bit", "512-bit"};

static guint width_of(const Loop *loop) {
    guint widest = 0;
    for (guint i = 0; i < loop->count; i++) {
        const char *text = instruction_at(loop, i)->text;
        bool packed = matches(PACKED, text) && !matches(NOT_PACKED, text) && strstr(text, "%xmm");
        bool neon = matches("^(?!movi? ).*\\bv\\d+\\.(16b|8h|4s|2d)|^(ld|st)\\w+ q\\d", text);
        widest = MAX(widest, strstr(text, "%zmm")   ? 3U
                             : strstr(text, "%ymm") ? 2U
                                                    : packed || neon);
    }
    return widest;
}

/* An access with an index is to an array. %rbp is an ordinary register unless it holds the frame.
 */
static guint spills_of(const Loop *loop) {
    Loop whole = {loop->code, .count = loop->code->len};
    return count_of(loop, count_of(&whole, "^mov %rsp,%rbp$")
                              ? "^(?!lea).*\\(%r[sb]p\\)"
                              : "^(?!lea).*(\\(%rsp\\)|\\[(sp|x29)(, #[^]]*)?\\])");
}

static bool makes_call(const Loop *loop, guint count, const char *text) {
    for (guint i = 0; i < count; i++)
        if (instruction_at(loop, i)->text == text)
            return true;
    return false;
}

static void find_calls(HotLoop *hot, const Loop *loop, const Loop *other, const char *words) {
    bool other_is_indirect = count_of(other, "^(callq? \\*|blr )");
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < loop->count; i++) {
        const Instruction *call = instruction_at(loop, i);
        if (matches(CALL, call->text) && !makes_call(other, other->count, call->text) &&
            !makes_call(loop, i, call->text) && (call->target || !other_is_indirect))
            g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                                   call->target ? strchr(call->text, ' ') + 1
                                                : "through a pointer");
    }
    if (names->len)
        find(hot, "call", "the loop %s %s", words, names->str);
}

static void find_sameness(HotLoop *hot, const Loop loops[2]) {
    bool identical = true, alike = loops[0].count == loops[1].count;
    for (guint i = 0; alike && i < loops[0].count; i++) {
        alike = same_operation(loops, i, i);
        identical &= placeless(&loops[0], i) == placeless(&loops[1], i);
    }
    guint offsets[] = {instruction_at(&loops[0], 0)->address % CACHE_LINE,
                       instruction_at(&loops[1], 0)->address % CACHE_LINE};
    if (loops[0].count != loops[1].count)
        find(hot, "length", "instructions in the loop: %u before, %u after", loops[0].count,
             loops[1].count);
    else if (!alike)
        find(hot, "length", "the loop has as many instructions as before, but other ones");
    else if (!hot->findings->len)
        find(hot, "same-code",
             "the loop's instructions are the same%s: look at how often it runs, and at the memory "
             "that it touches",
             identical ? "" : " but for their operands");
    if (alike && offsets[0] != offsets[1])
        find(hot, "alignment",
             "another alignment: it starts at byte %u of a %d-byte line before, and %u after",
             offsets[0], CACHE_LINE, offsets[1]);
    if (!alike && (loops[0].unnamed || loops[1].unnamed))
        find(hot, "no-symbols",
             "without symbols, these are each side's hottest loop, and may do different jobs");
}

void compare_loops(HotLoop *hot, const Loop loops[2]) {
    add_rows(hot->rows, loops);
    if (!loops[0].count || !loops[1].count)
        return;
    guint before = width_of(&loops[0]), after = width_of(&loops[1]);
    if (before != after)
        find(hot, "vector-width", "%s vectors: %s before, %s after",
             after < before ? "narrower" : "wider", widths[before], widths[after]);
    find_calls(hot, &loops[1], &loops[0], "now calls");
    find_calls(hot, &loops[0], &loops[1], "no longer calls");
    before = spills_of(&loops[0]), after = spills_of(&loops[1]);
    if (before != after)
        find(hot, "spills", "%s spills: %u accesses to the stack before, %u after",
             after > before ? "more" : "fewer", before, after);
    for (size_t i = 0; i < G_N_ELEMENTS(costs); i++) {
        before = count_of(&loops[0], costs[i].pattern);
        after = count_of(&loops[1], costs[i].pattern);
        if (before != after)
            find(hot, costs[i].kind, "%s in the loop: %u before, %u after", costs[i].what, before,
                 after);
    }
    find_sameness(hot, loops);
}
