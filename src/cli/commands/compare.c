#include "cli/deliver.h"
#include "cli/operand.h"
#include "judge/ranking.h"

static bool rank_again(Invocation *call, const Record *record, GError **error) {
    if (call->format > FORMAT_JSON)
        return fail(error, "%s is a ranking, whose formats are %s", call->operands[0],
                    report_formats(REPORT_RANKING));
    ignore_flags(call, "strict", "a ranking is no gate");
    JudgeOptions options = judge_options(call);
    g_autoptr(Ranking) ranking = ranking_new(record, &options, error);
    g_prefix_error(error, "%s: ", call->operands[0]);
    return ranking && deliver_as(REPORT_RANKING, call, ranking, NULL, error);
}

static bool compare_main(Invocation *call, GError **error) {
    const char *old_path = call->operands[0], *new_path = call->operands[1];
    if (g_str_equal(old_path, "-") && g_strcmp0(new_path, "-") == 0)
        return fail(error, "standard input can be only one of the two logs");
    g_autoptr(Record) first = read_operand(call, old_path, !new_path, error);
    g_autoptr(Record) second =
        first && new_path ? read_operand(call, new_path, false, error) : NULL;
    if (*error)
        return false;
    if (!second && is_ranking(first))
        return rank_again(call, first, error);
    JudgeOptions options = judge_options(call);
    g_autoptr(Comparison) comparison = judge(first, second, &options, error);
    g_prefix_error(error, "%s%s%s: ", old_path, new_path ? " and " : "", new_path ? new_path : "");
    return comparison && deliver(call, comparison, NULL, error);
}

COMMAND(compare, "compare two logs, or the two sides of one", "OLD [NEW]", 1, 2,
        "rename sides unit" GATE_FLAGS, REPORT_COMPARISON,
        "Compares two logs, or the two sides of one. - is standard input.",
        "abba compare old.json new.json --rename '^BM_Old=BM_New' --format markdown");
