/* The runner of Python benchmarks. A round is one case, in a process for each side. An interpreter
 * forks a process for several cases, but never for two rounds of one. */
#include "measure/runners/own_cases.h"
#include "measure/runners/python_turns.h"
#include "system/host.h"
#include "system/terminal.h"

#include <math.h>

enum { BUDGET = 60, ASV_TIMEOUT = 60 };
/* Values must differ in this many pairs of interpreters, since some vary by chance. */
enum { WITNESSES = 5 };
/* A round's turns last as long as it took to start, within these. */
#define LEAST_SECONDS 0.03
#define MOST_SECONDS 0.5

/* What a side's listing says of a case. */
typedef struct {
    const char *module; /* interned */
    double timeout;
} Whereabouts;

typedef struct {
    OwnCase own;
    Players players;
    const char *names[2]; /* these two are by player */
    const Whereabouts *places[2];
    bool probed, fresh; /* each call has a setup of its own */
    guint generation;   /* of the interpreters that gave its last round */
} Entry;

typedef struct {
    char *scratch;
    PythonSide sides[2];
    GHashTable *places[2];
    Record *listed;
    guint generation;
} Pythons;

static void take_news(LiveRun *run, PythonSide *side, Benchmark *benchmark) {
    Pythons *pythons = run->state;
    guint index = (guint)(side - pythons->sides);
    Side *listed = record_side(pythons->listed, index);
    g_autoptr(GPtrArray) warnings = warnings_new();
    for (guint i = 0; i < side->news->len; i++) {
        char **words = side->news->pdata[i];
        guint count = g_strv_length(words);
        bool broken = g_str_equal(words[0], "broken");
        if (count == 4 && (broken || g_str_equal(words[0], "case"))) {
            Whereabouts place = {g_intern_string(words[2]), g_ascii_strtod(words[3], NULL)};
            g_hash_table_insert(pythons->places[index], g_strdup(words[1]),
                                g_memdup2(&place, sizeof place));
            Benchmark *added = side_benchmark(listed, words[1]);
            if (broken)
                benchmark_end(added, OUTCOME_FAILED, words[3]);
        } else if (count == 3 && g_str_equal(words[0], "setting")) {
            side_set(listed, words[1], words[2]);
        } else if (count == 3 && g_str_equal(words[0], "warning")) {
            warnings_add(warnings, words[1], NULL, "%s", words[2]);
        } else if (count == 3 && benchmark) {
            benchmark_add_value(benchmark, g_ascii_strtod(words[2], NULL), words[1]);
        }
    }
    warnings_merge(run->warnings, warnings, "");
    g_ptr_array_set_size(side->news, 0);
}

/* Both sides get one hash seed, so that their sets have one order; it changes with every start. */
static bool renew(LiveRun *run, guint64 lot, GError **error) {
    Pythons *pythons = run->state;
    guint64 seed = abba_random(run->plan.seed ^ lot, ++pythons->generation);
    guint count = run->record->sides->len;
    for (guint i = 0; i < count; i++)
        if (!python_start(&pythons->sides[(i + (seed >> 32)) % count], (guint32)seed, error))
            return false;
    return true;
}

static const char *label_of(const LiveRun *run, const PythonSide *side) {
    return !run->record->paired                     ? "the side"
           : side == ((Pythons *)run->state)->sides ? "the before side"
                                                    : "the after side";
}

/* A module that cannot be imported stands as a case, which fails. If nothing else is left, that is
 * the user's mistake; but in a history it is only an old commit. */
static bool list_side(LiveRun *run, guint index, GError **error) {
    Pythons *pythons = run->state;
    PythonSide *side = &pythons->sides[index];
    side->timeout = fmax(run->plan.timeout, 5 * ASV_TIMEOUT);
    if (!PYTHON_ASK(side, "list"))
        return fail(error, "%s cannot list its benchmarks: %s", label_of(run, side),
                    side->words[1]);
    python_skip_shim(side);
    take_news(run, side, NULL);
    const GPtrArray *cases = record_side(pythons->listed, index)->benchmarks;
    const Benchmark *broken = NULL;
    guint sound = 0;
    for (guint i = 0; i < cases->len; i++) {
        const Benchmark *listed = cases->pdata[i];
        sound += listed->outcome == OUTCOME_TIMED;
        broken = broken ?: listed->outcome == OUTCOME_TIMED ? NULL : listed;
    }
    if (!sound && !run->plan.skip_lacking)
        return broken ? fail(error, "%s cannot import %s: %s", label_of(run, side), broken->name,
                             broken->reason)
                      : fail(error,
                             "%s has no benchmarks: abba times functions and methods whose "
                             "names start with time_",
                             side->live->command);
    if (broken)
        warnings_add(run->warnings, "unlisted", NULL,
                     "%s lacks the cases of the modules that it cannot import (%u), such as %s: %s",
                     label_of(run, side), cases->len - sound, broken->name, broken->reason);
    return true;
}

static void seat_players(LiveRun *run, Entry *entry) {
    Pythons *pythons = run->state;
    Players *players = &entry->players;
    for (guint s = 0; s < run->record->sides->len; s++) {
        if (!entry->own.names[s])
            continue;
        int seat = players->count++;
        players->sides[seat] = &pythons->sides[s];
        players->benchmarks[seat] = entry->own.run.sides[s];
        players->long_turns = had_long_turns(entry->own.run.sides[s]);
        entry->names[seat] = entry->own.names[s];
        entry->places[seat] = g_hash_table_lookup(pythons->places[s], entry->names[seat]);
    }
}

/* The driver runs from a copy, beside which Python can keep its bytecode. */
static bool open_python(LiveRun *run, GError **error) {
    Pythons *pythons = run->state = g_new0(Pythons, 1);
    pythons->listed = record_for_run(run->record->paired);
    g_autofree char *driver = g_build_filename(home_directory(), "scripts/python", NULL);
    g_autofree char *scratch = g_dir_make_tmp("abba-python-XXXXXX", error);
    pythons->scratch = scratch ? g_canonicalize_filename(scratch, NULL) : NULL;
    if (!scratch ||
        !succeeded(TOOL(NULL, error, "cp", "-R", "--no-preserve=mode", driver, scratch)))
        return false;
    const Side *listed[2] = {0};
    for (guint s = 0; s < run->record->sides->len; s++) {
        python_side_init(&pythons->sides[s], run->sides[s], pythons->scratch, (int)s);
        pythons->places[s] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        listed[s] = record_side(pythons->listed, s);
    }
    bool sound = renew(run, 0, error);
    for (guint s = 0; sound && s < run->record->sides->len; s++)
        sound = list_side(run, s, error);
    sound = sound && add_own_cases(run, listed, sizeof(Entry), error);
    for (guint i = 0; sound && i < run->tasks->len; i++)
        seat_players(run, run->tasks->pdata[i]);
    return sound;
}

/* These give false where a side's reply was not REPLY_OK, or with an error. */

static bool load(LiveRun *run, Entry *entry, bool anew, GError **error) {
    const Players *players = &entry->players;
    for (int i = 0; i < players->count; i++) {
        anew |= !python_runs(players->sides[i]);
        players->sides[i]->reply = REPLY_OK;
        players->sides[i]->timeout = fmax(run->plan.timeout, 5 * ASV_TIMEOUT);
    }
    if (anew && !renew(run, players->benchmarks[0]->samples->len, error))
        return false;
    for (int i = 0; i < players->count; i++)
        python_tell(players->sides[i], "load\t%s", entry->places[i]->module);
    bool loaded = true;
    for (int i = 0; i < players->count; i++) {
        loaded &= python_hear(players->sides[i]);
        players->sides[i]->timeout = run->plan.timeout ?: entry->places[i]->timeout ?: ASV_TIMEOUT;
    }
    return loaded;
}

/* The reply to a probe. */
typedef struct {
    double fresh, cost_ns, gap, gap_error;
} Probe;

/* Runs one request in a process of its own. `found` is NULL unless that is a probe. */
static bool ask_apart(const Entry *entry, int seat, const char *request, Probe *found) {
    PythonSide *side = entry->players.sides[seat];
    if (!python_begin(side, entry->places[seat]->module, entry->names[seat]) ||
        !PYTHON_ASK(side, "%s", request))
        return false;
    if (found)
        found[seat] = (Probe){python_number(side, 1), python_number(side, 2),
                              python_number(side, 3), python_number(side, 4)};
    return python_finish(side);
}

static bool ask_each(LiveRun *run, Entry *entry, const char *request, Probe *found,
                     GError **error) {
    bool sound = true;
    for (int i = 0; i < entry->players.count; i++) {
        sound &= ask_apart(entry, i, request, found);
        take_news(run, entry->players.sides[i], NULL);
    }
    return sound && load(run, entry, false, error);
}

/* A setup's first call may differ from its later ones, but if it does so alike on both sides, their
 * ratio is the same either way. */
static bool needs_fresh_setups(const Probe found[2], int count, double margin) {
    const Probe *last = &found[count - 1];
    return found->fresh || last->fresh ||
           fabs(last->gap - found->gap) > margin + 2.5 * hypot(found->gap_error, last->gap_error);
}

static bool probe(LiveRun *run, Entry *entry, GError **error) {
    Players *players = &entry->players;
    Probe found[2] = {0};
    if (!load(run, entry, false, error) || !ask_each(run, entry, "cache", NULL, error) ||
        !ask_each(run, entry, "probe\tvalue-0", found, error))
        return false;
    entry->fresh = needs_fresh_setups(found, players->count, run->plan.goal.margin);
    for (int i = 0; i < players->count; i++)
        players->cost_ns[i] = fmax(found[i].cost_ns, 1);
    if (players->count < 2)
        return true;
    g_autoptr(GString) files = g_string_new(NULL);
    PythonSide *judge = players->sides[1];
    for (int witness = 0; witness < WITNESSES; witness++) {
        g_autofree char *request = g_strdup_printf("value\tvalue-%d", witness);
        if (witness &&
            (!load(run, entry, true, error) || !ask_each(run, entry, request, NULL, error)))
            return false;
        for (int i = 0; i < players->count; i++)
            g_string_append_printf(files, "\t%s/value-%d", players->sides[i]->place, witness);
        if (!PYTHON_ASK(judge, "compare\t%s\t%s%s", entry->places[1]->module, entry->names[1],
                        files->str))
            return false;
        if (g_str_equal(judge->words[1], "unchecked"))
            warnings_add(run->warnings, "unchecked", entry->own.task.name, "%s", judge->words[2]);
        if (!g_str_equal(judge->words[1], "differ"))
            return true;
    }
    benchmark_end(players->benchmarks[1], OUTCOME_FAILED, judge->words[2]);
    return false;
}

static bool time_round(LiveRun *run, Entry *entry, GError **error) {
    Pythons *pythons = run->state;
    Players *players = &entry->players;
    double start = seconds_now();
    guint round = players->benchmarks[0]->samples->len;
    guint64 seed = abba_random(run->plan.seed, g_str_hash(entry->own.task.name));
    if (!load(run, entry, entry->generation == pythons->generation, error))
        return false;
    entry->generation = pythons->generation;
    /* A coin makes every two rounds set up in the order A B B A or B A A B. */
    for (int turn = 0; turn < players->count; turn++) {
        int i = (int)((abba_random(seed, round / 2) % 2 + round + (guint)turn) % players->count);
        if (!python_begin(players->sides[i], entry->places[i]->module, entry->names[i]) ||
            !PYTHON_ASK(players->sides[i], "start\t%d", entry->fresh))
            return false;
    }
    Turns turns;
    if (!take_turns(players, abba_random(~seed, round),
                    CLAMP(seconds_now() - start, LEAST_SECONDS, MOST_SECONDS),
                    run->plan.goal.margin, &turns))
        return false;
    for (int i = 0; i < players->count; i++)
        if (!python_finish(players->sides[i]))
            return false;
    add_turns(players, &turns);
    for (int i = 0; i < players->count; i++)
        take_news(run, players->sides[i], players->benchmarks[i]);
    return true;
}

/* The other side may be in the middle of the case, so it ends too. */
static bool take_ending(LiveRun *run, const Entry *entry, GError **error) {
    if (*error || is_interrupted())
        return !*error;
    for (int i = 0; i < entry->players.count; i++) {
        PythonSide *side = entry->players.sides[i];
        python_stop(side);
        g_ptr_array_set_size(side->news, 0);
        if (side->reply == REPLY_REFUSED)
            return fail(error, "%s: %s", label_of(run, side), side->words[1]);
        if (side->reply != REPLY_OK)
            benchmark_end(entry->players.benchmarks[i],
                          side->reply == REPLY_SKIPPED ? OUTCOME_SKIPPED : OUTCOME_FAILED,
                          side->words[1]);
    }
    return true;
}

/* A round in which a side fails costs nothing: a hang must not eat the other cases' budget. */
static bool run_round(LiveRun *run, Task *task, GError **error) {
    Entry *entry = (Entry *)task;
    double start = seconds_now();
    entry->probed = entry->probed || probe(run, entry, error);
    double timed = seconds_now();
    if (entry->probed ||
        entry->players.benchmarks[entry->players.count - 1]->outcome == OUTCOME_FAILED)
        task->seconds += timed - start;
    if (!entry->probed || !time_round(run, entry, error) ||
        (lengthen_turns(&entry->players, run->plan.goal, run->warnings) &&
         !time_round(run, entry, error)))
        return take_ending(run, entry, error);
    task->next_seconds = seconds_now() - timed;
    task->seconds += task->next_seconds;
    return true;
}

static void note_fresh_setups(const LiveRun *run) {
    guint count = 0;
    const char *example = NULL;
    for (guint i = 0; i < run->tasks->len; i++) {
        const Entry *entry = run->tasks->pdata[i];
        count += entry->fresh;
        example = example ?: entry->fresh ? entry->own.task.name : NULL;
    }
    if (count)
        warnings_add(run->warnings, "setup", NULL,
                     "%u of %u cases, such as %s, were set up anew for each call: they set "
                     "`number`, or a call leaves something changed for the next",
                     count, run->tasks->len, example);
}

static void take_settings(const LiveRun *run, const Record *listed) {
    for (guint s = 0; s < run->record->sides->len; s++) {
        const GPtrArray *config = record_side(listed, s)->config;
        for (guint i = 0; i < config->len; i++) {
            const Setting *setting = config->pdata[i];
            side_set(record_side(run->record, s), setting->key, setting->value);
        }
    }
}

static void close_python(LiveRun *run) {
    Pythons *pythons = run->state;
    note_fresh_setups(run);
    /* Twice: they are part of the change under test, and a suite may say what its source is. */
    take_settings(run, pythons->listed);
    describe_own_sides(run);
    take_settings(run, pythons->listed);
    for (int s = 0; s < 2; s++) {
        python_side_clear(&pythons->sides[s]);
        g_clear_pointer(&pythons->places[s], g_hash_table_unref);
    }
    if (pythons->scratch)
        succeeded(TOOL(NULL, NULL, "rm", "-rf", pythons->scratch));
    free_own_cases(run);
    record_free(pythons->listed);
    g_free(pythons->scratch);
    g_free(pythons);
}

/* A timeout of 0 leaves it to each benchmark. */
const Runner python_runner = {0,   BUDGET, PAIRED_FIRST_LOOK, open_python, run_round, close_python,
                              NULL};
