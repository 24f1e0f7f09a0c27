/* hyperfine's --export-json: a result for each command, with its times in seconds. */
#include "log/formats/json.h"

/* A command that a signal ended has a null status. */
static bool all_succeeded(json_object *statuses) {
    for (size_t i = 0; i < item_count(statuses); i++)
        if (number_of(json_object_array_get_idx(statuses, i)) != 0)
            return false;
    return true;
}

bool read_hyperfine_result(Draft *draft, json_object *result) {
    if (has_member(result, "real_time") ||
        (!has_member(result, "times") &&
         !(has_member(result, "command") && has_member(result, "mean"))))
        return false;
    /* One command may be listed twice, with other parameters or another preparation. */
    json_object *parameters = member(result, "parameters");
    g_autofree char *place = g_strdup_printf("command %u", ++draft->commands);
    Row row = {.name = text_of(draft, member(result, "command")),
               .statistic = STATISTIC_NONE,
               .package = parameters ? json_object_to_json_string_ext(
                                           parameters, JSON_C_TO_STRING_NOSLASHESCAPE)
                                     : place,
               .command = draft->commands,
               .format = "hyperfine's JSON, by wall time and not user or system time"};
    json_object *times = member(result, "times");
    if (!row.name) {
        reader_reject(draft->reader, json_object_to_json_string(result), "it has no command");
    } else if (!all_succeeded(member(result, "exit_codes"))) {
        row.outcome = OUTCOME_FAILED;
        row.message = "the command did not exit with 0";
        draft_add(draft, row);
    } else if (item_count(times) == 0) {
        add_aggregates(draft, row, result);
    } else {
        row.calls = 1;
        add_seconds(draft, row, times);
    }
    return true;
}
