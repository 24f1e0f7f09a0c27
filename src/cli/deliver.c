#include "cli/deliver.h"

#include "system/host.h"
#include "system/terminal.h"

#include <stdio.h>

bool deliver(Invocation *call, const void *subject, const Record *samples, GError **error) {
    return deliver_as(call->command->report, call, subject, samples, error);
}

bool deliver_as(ReportKind kind, Invocation *call, const void *subject, const Record *samples,
                GError **error) {
    g_autofree char *command = invocation_text(call);
    g_autofree char *templates = g_build_filename(home_directory(), "plots", NULL);
    Gate gate = {.strict = flag_text(call, "strict"), .interrupted = is_interrupted()};
    Review review = {subject, gate, command, templates, call->follow_up};
    report_rule(kind, &review);
    progress_clear();
    /* The files come first: a reader that closes the pipe early must not cost a run its samples. */
    g_autoptr(GError) unsaved = NULL;
    if (call->out && !report_save(kind, &review, samples, call->out, &unsaved))
        review.gate.fault = unsaved->message;
    g_autofree char *report = report_render(kind, &review, call->format, error);
    fputs(report ?: "", stdout);
    fflush(stdout);
    Ruling ruling = gate_ruling(&review.gate);
    if (ruling.status == EXIT_USAGE)
        notice("%s", ruling.reason);
    call->status = ruling.status;
    return report;
}
