#include "measure/runners/module_gpu.h"

/* NVML's reasons for lower clocks. Its others are idleness, and clocks that somebody chose. */
static const struct {
    unsigned long long bit;
    const char *name;
} throttles[] = {
    {0x04, "power cap"},        {0x08, "hardware slowdown"}, {0x10, "sync boost"},
    {0x20, "software thermal"}, {0x40, "hardware thermal"},  {0x80, "power brake"},
};

/* Empty if the GPU was not throttled. The caller frees it. */
static char *name_throttles(unsigned long long reasons) {
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(throttles); i++)
        if (reasons & throttles[i].bit)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", throttles[i].name);
    return g_string_free(names, FALSE);
}

static void widen(ClockRange *range, ClockRange more) {
    if (more.lowest && (!range->lowest || more.lowest < range->lowest))
        range->lowest = more.lowest;
    range->highest = MAX(range->highest, more.highest);
}

void gpu_rounds_add(GpuRounds *rounds, const Answer *answer) {
    const GpuState *state = &answer->gpu;
    g_autofree char *names = name_throttles(state->reasons);
    rounds->rounds++;
    rounds->throttled += *names != '\0';
    rounds->shared += state->shared;
    rounds->ungated += answer->ungated;
    rounds->reasons |= state->reasons;
    rounds->reasons_known |= state->reasons_known;
    widen(&rounds->core, (ClockRange){state->core_mhz, state->core_mhz});
    widen(&rounds->memory, (ClockRange){state->memory_mhz, state->memory_mhz});
    for (int side = 0; side < 2; side++)
        if (answer->launch_ns[side] > answer->ns[side]) {
            rounds->launch_bound[side]++;
            rounds->launch_ns[side] += answer->launch_ns[side];
        }
}

static void add_launch(GString *list, const char *label, double ns) {
    g_string_append_printf(list, "%s%s ", list->len ? ", " : "", label);
    if (ns < 999.5e3)
        g_string_append_printf(list, "%.3g µs", ns / 1e3);
    else
        g_string_append_printf(list, "%.2f ms", ns / 1e6);
}

void gpu_rounds_warn(const GpuRounds *rounds, const char *name, const char *const labels[2],
                     GPtrArray *warnings) {
    g_autofree char *names = name_throttles(rounds->reasons);
    if (rounds->throttled)
        warnings_add(warnings, "throttled", name,
                     "the GPU was throttled (%s) in %u of %u rounds, so the times, and perhaps "
                     "their ratio, are not those of its full clocks",
                     names, rounds->throttled, rounds->rounds);
    if (rounds->shared)
        warnings_add(warnings, "shared", name,
                     "another process had the GPU open in %u of %u rounds, and any work of its is "
                     "in the times",
                     rounds->shared, rounds->rounds);
    if (rounds->ungated)
        warnings_add(warnings, "ungated", name,
                     "the times of %u of %u rounds include launching and waiting: a call waits for "
                     "the GPU, or the log's gpu-gate says why there is no gate",
                     rounds->ungated, rounds->rounds);
    g_autoptr(GString) bound = g_string_new(NULL);
    for (int side = 0; side < 2 && labels[side]; side++)
        if (2 * rounds->launch_bound[side] > rounds->rounds)
            add_launch(bound, labels[side], rounds->launch_ns[side] / rounds->launch_bound[side]);
    if (bound->len)
        warnings_add(warnings, "launch-bound", name,
                     "the host takes longer to launch a call (%s) than the GPU to run it, and only "
                     "the GPU's time is compared",
                     bound->str);
}

void gpu_rounds_sum(GpuRounds *sum, const GpuRounds *rounds) {
    sum->reasons |= rounds->reasons;
    sum->reasons_known |= rounds->reasons_known;
    widen(&sum->core, rounds->core);
    widen(&sum->memory, rounds->memory);
}

static void describe_clock(Side *side, const char *key, ClockRange range) {
    if (range.lowest < range.highest)
        side_format(side, key, "%u to %u", range.lowest, range.highest);
    else if (range.lowest)
        side_format(side, key, "%u", range.lowest);
}

void gpu_rounds_describe(const GpuRounds *sum, Record *record) {
    g_autofree char *names = name_throttles(sum->reasons);
    for (guint i = 0; i < record->sides->len; i++) {
        Side *side = record_side(record, i);
        describe_clock(side, "gpu-core-mhz", sum->core);
        describe_clock(side, "gpu-memory-mhz", sum->memory);
        if (sum->reasons_known)
            side_set(side, "gpu-throttling", *names ? names : "none");
    }
}
