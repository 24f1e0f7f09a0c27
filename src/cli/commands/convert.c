#include "cli/operand.h"
#include "system/terminal.h"

static bool convert_main(Invocation *call, GError **error) {
    g_autoptr(Record) record = read_operand(call, call->operands[0], false, error);
    if (record && record->warnings->len)
        notice("warnings kept in the converted log: %u; `abba show` lists them",
               record->warnings->len);
    return record && log_write(record, flag_text(call, "output") ?: "-", error);
}

COMMAND(convert, "rewrite any readable log in the native format", "LOG", 1, 1, "sides unit output",
        .summary =
            "Rewrites any readable log in the native format, by default to standard output.\n"
            "- is standard input.",
        "abba convert results.json -o results.log");
