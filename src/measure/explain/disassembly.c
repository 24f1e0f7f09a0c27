#include "measure/explain/disassembly.h"

#include "system/process.h"

/* Around an address with no symbol, and the most on either side of one within a huge function. */
enum { UNNAMED_REACH = 1 << 10, LONGEST_REACH = 1 << 15 };

#define LINE "^ *([0-9a-f]+):\t(?:(?:data16|cs|ds|bnd|notrack) +)*(.*?)\\s*(?:(?:# |// ).*)?$"
#define PADDING "^(nop|xchg +%ax,%ax|endbr64|bti|\\.\\.\\.|$)"
#define DIRECT "^(.*?),? (?:0x)?([0-9a-f]+)(?: <(.*)>)?$"
#define TAKES_ADDRESS "^(j|call|loop|b(l|\\.\\w+)? |[ct]bn?z |adrp? )"

static void replace(char **text, const char *pattern, const char *by) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autofree char *old = *text;
    *text = g_regex_replace_literal(regex, old, -1, 0, by, 0, NULL);
}

static bool matches(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

/* objdump names an address with no symbol by its distance from the last that has one. */
static char *callee_of(const char *label) {
    if (!*label || matches("[+-]0x[0-9a-f]+(@plt)?$", label))
        return g_strdup("[unnamed]");
    char *name = g_strdup(label);
    replace(&name, "\\(anonymous namespace\\)::|(?<!operator)\\(.*|[@.].*", "");
    return name;
}

static Instruction instruction_of(guint64 address, const char *printed, const GRegex *direct) {
    Instruction instruction = {.address = address};
    g_autofree char *text = g_strdup(printed);
    replace(&text, "\\s+", " ");
    replace(&text, "-?0x[0-9a-f]+(?=\\(%rip\\))", "data");
    g_autoptr(GMatchInfo) match = NULL;
    if (!matches(TAKES_ADDRESS, text) || !g_regex_match(direct, text, 0, &match)) {
        instruction.text = g_intern_string(text);
        return instruction;
    }
    g_autofree char *start = g_match_info_fetch(match, 1), *target = g_match_info_fetch(match, 2),
                    *label = g_match_info_fetch(match, 3), *callee = callee_of(label ?: "");
    g_autofree char *whole =
        g_strjoin(" ", start, matches("^(callq?|bl)$", start) ? callee : NULL, NULL);
    instruction.text = g_intern_string(whole);
    instruction.target = g_str_has_prefix(start, "adr") ? 0 : g_ascii_strtoull(target, NULL, 16);
    return instruction;
}

GArray *disassembly_parse(const char *listing) {
    GArray *code = g_array_new(FALSE, FALSE, sizeof(Instruction));
    g_autoptr(GRegex) line = g_regex_new(LINE, G_REGEX_RAW, 0, NULL),
                      direct = g_regex_new(DIRECT, G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) lines = g_strsplit(listing, "\n", -1);
    for (char **each = lines; *each; each++) {
        g_autoptr(GMatchInfo) match = NULL;
        g_autofree char *text =
            g_regex_match(line, *each, 0, &match) ? g_match_info_fetch(match, 2) : NULL;
        if (!text || matches(PADDING, text))
            continue;
        Instruction instruction = instruction_of(g_ascii_strtoull(*each, NULL, 16), text, direct);
        g_array_append_val(code, instruction);
    }
    return code;
}

/* A start in the middle of an x86 instruction costs only the first few. */
GArray *disassemble(const Site *site, GError **error) {
    guint64 reach = site->end ? LONGEST_REACH : UNNAMED_REACH, at = site->address;
    g_autofree char *start = g_strdup_printf("--start-address=%" G_GUINT64_FORMAT,
                                             MAX(site->start, at - MIN(at, reach))),
                    *stop = g_strdup_printf("--stop-address=%" G_GUINT64_FORMAT,
                                            MIN(site->end ?: G_MAXUINT64, at + reach));
    g_autofree char *listing = TOOL(NULL, error, "objdump", "--disassemble", "--demangle", "--wide",
                                    "--no-show-raw-insn", start, stop, site->path);
    return listing ? disassembly_parse(listing) : NULL;
}
