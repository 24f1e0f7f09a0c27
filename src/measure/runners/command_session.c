#include "measure/runners/command_session.h"

#include "side/worker_process.h"
#include "system/process.h"

#include <errno.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

enum { SHELL_STARTS = 9, MOST_PADDING = 4096 };

/* The shell's start is measured beside a command only where it is more than this share of it. */
#define NOTABLE_SHELL_SHARE 0.01

typedef struct {
    Process process;
    int socket;
    Race *race; /* NULL until it has started */
} Stopwatch;

struct Session {
    const Timing *timing;
    double timeout;
    guint64 seed, races;
    Stopwatch timer, hooks; /* apart, since what a hook leaves running may stay */
    Contender *set_up;      /* whose set-up ran last, or NULL */
    guint shell_starts;
    double shell_times[3][SHELL_STARTS];
};

Session *session_new(const Timing *timing, double timeout, guint64 seed) {
    return g_memdup2(&(Session){.timing = timing, .timeout = timeout, .seed = seed},
                     sizeof(Session));
}

static bool stopwatch_start(Stopwatch *watch, GError **error) {
    int memory = memfd_create("race", MFD_CLOEXEC), ends[2] = {-1, -1};
    void *shared = memory >= 0 && ftruncate(memory, sizeof(Race)) == 0 &&
                           socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0
                       ? mmap(NULL, sizeof(Race), PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0)
                       : MAP_FAILED;
    watch->race = shared == MAP_FAILED ? NULL : shared;
    watch->socket = ends[0];
    g_autofree char *program = worker_program();
    Launch launch = {.kind = PROCESS_KEEPER,
                     .argv = (const char *[]){program, STOPWATCH_ARGUMENT, NULL},
                     .passed = (const int[]){memory, ends[1]}};
    bool started = watch->race ? process_start(&watch->process, launch, error)
                               : fail(error, "cannot start a worker: %s", g_strerror(errno));
    close(memory);
    close(ends[1]);
    return started && watch->race;
}

static void stopwatch_clear(Stopwatch *watch) {
    process_clear(&watch->process);
    if (!watch->race)
        return;
    close(watch->socket);
    munmap(watch->race, sizeof(Race));
}

void session_free(Session *session) {
    stopwatch_clear(&session->timer);
    stopwatch_clear(&session->hooks);
    g_free(session);
}

static int add_words(GString *words, const char *const *list) {
    int count = 0;
    for (; list && list[count]; count++)
        g_string_append_len(words, list[count], (gssize)strlen(list[count]) + 1);
    return count;
}

/* The environment's size moves the stack, so it is drawn anew for each run. */
static bool enter(Session *session, Entrant *entrant, const LiveSide *side, const char *text,
                  const char *input, GError **error) {
    const char *const *shell = session->timing->shell;
    g_auto(GStrv) split = NULL;
    if (!shell && !g_shell_parse_argv(text, NULL, &split, error))
        return false;
    g_autoptr(GString) words = g_string_new(NULL);
    entrant->argument_count = add_words(words, shell);
    entrant->argument_count +=
        add_words(words, shell ? (const char *[]){"-c", text, NULL} : (const char **)split);
    entrant->setting_count = add_words(words, (const char **)side->environment) + 1;
    g_string_append_printf(words, "ABBA_PADDING=%0*d",
                           (int)(abba_random(session->seed, session->races++) % MOST_PADDING), 0);
    if (words->len >= WORDS_SIZE ||
        g_strlcpy(entrant->directory, side->directory ?: "", PATH_SIZE) >= PATH_SIZE ||
        g_strlcpy(entrant->input, input ?: "/dev/null", PATH_SIZE) >= PATH_SIZE)
        return fail(error, "the command is too long: %.60s...", text);
    memcpy(entrant->words, words->str, words->len + 1);
    return true;
}

/* A race of one entrant, unwatched, whose errors are captured. NULL if nothing can run it. */
static Race *race_of(Session *session, Stopwatch *watch, GError **error) {
    if (!watch->race && !stopwatch_start(watch, error))
        return NULL;
    Race *race = watch->race;
    memset(race, 0, offsetof(Race, entrants));
    race->seed = abba_random(~session->seed, session->races);
    race->timeout = session->timeout;
    race->lingers = race->captures_errors = watch == &session->hooks;
    return race;
}

static bool stopwatch_run(Stopwatch *watch, GError **error) {
    send(watch->socket, "", 1, MSG_NOSIGNAL);
    Ending ending = process_watch(&watch->process, INFINITY, watch->socket, NULL);
    if (ending == ENDING_WOKEN && read(watch->socket, &(char){0}, 1) == 1)
        return true;
    process_stop(&watch->process);
    g_autofree char *line = printed_line(watch->process.errors, false);
    return ending == ENDING_INTERRUPTED
               ? fail(error, "interrupted")
               : fail(error, "the worker that times commands has ended%s%s", *line ? ": " : "",
                      line);
}

/* `subject` ends in a space, or is empty. */
static bool fail_for(const Session *session, const Lap *lap, const char *subject, GError **error) {
    g_autoptr(GString) text = g_string_new(lap->text);
    g_autofree char *line = printed_line(text, true);
    if (lap->finish == FINISH_TIMED_OUT)
        g_string_printf(text, "timed out: no exit within %g s (--timeout)", session->timeout);
    else if (lap->finish == FINISH_UNSTARTED)
        g_string_printf(text, "cannot be started: %s", g_strerror(lap->code));
    else if (lap->finish == FINISH_TERMINAL)
        g_string_assign(text, "stopped to ask at the terminal");
    else if (lap->finish == FINISH_CRASHED)
        g_string_printf(text, "crashed (%s)", g_strsignal(lap->code));
    else
        g_string_printf(text, "exited with %d", lap->code);
    return fail_as(error, ERROR_CASE_FAILED, "%s%s%s%s", subject, text->str,
                   *line ? ", after printing: " : "", line);
}

static bool is_success(const Lap *lap) {
    return lap->finish == FINISH_EXITED && lap->code == 0;
}

bool session_accept(const Session *session, Contender *contender, const Lap *lap, GError **error) {
    contender->ending = lap_status(lap) ?: contender->ending;
    contender->left_processes |= lap->left_processes;
    bool ran = lap->finish == FINISH_EXITED || lap->finish == FINISH_CRASHED;
    return is_success(lap) || (ran && session->timing->ignore_failure) ||
           fail_for(session, lap, "", error);
}

static bool run_hook(Session *session, const Contender *contender, const char *subject,
                     const char *text, GError **error) {
    if (!text)
        return true;
    Race *race = race_of(session, &session->hooks, error);
    return race &&
           enter(session, &race->entrants[0], contender->side, text, session->timing->input,
                 error) &&
           stopwatch_run(&session->hooks, error) &&
           (is_success(&race->laps[0]) || fail_for(session, &race->laps[0], subject, error));
}

bool session_clean(Session *session, Contender *contender, GError **error) {
    bool due = contender->needs_cleanup;
    contender->needs_cleanup = false;
    return !due ||
           run_hook(session, contender, "its --cleanup ", contender->command.cleanup, error);
}

/* Each command is set up once, and no set-up or clean-up runs twice in a row. But set-ups that
 * differ may write the same file, so there the one that is needed runs again whenever another has
 * run. */
static bool set_up(Session *session, Contender *contender, GError **error) {
    const TimedCommand *command = &contender->command;
    Contender *last = session->set_up;
    bool same_cleanup = last && !g_strcmp0(last->command.cleanup, command->cleanup);
    if (contender->runs && last && share_setup(&last->command, command)) {
        contender->needs_cleanup |= !same_cleanup;
        return true;
    }
    session->set_up = NULL;
    if ((last && (command->setup || same_cleanup) && !session_clean(session, last, error)) ||
        !run_hook(session, contender, "its --setup ", command->setup, error))
        return false;
    session->set_up = contender;
    contender->needs_cleanup = true;
    return true;
}

static bool run_once(Session *session, Contender *contender, bool watched, Lap *lap,
                     GError **error) {
    Race *race = NULL;
    do {
        if (!run_hook(session, contender, "its --prepare ", contender->command.prepare, error) ||
            !(race = race_of(session, &session->timer, error)))
            return false;
        race->watched = watched;
        race->captures_errors = !contender->runs;
        race->drains_output = contender->runs && session->timing->pipes_output;
        race->captures_output = !contender->runs || race->drains_output;
        g_strlcpy(race->output, session->timing->output ?: "", PATH_SIZE);
        if (!enter(session, &race->entrants[0], contender->sampled ?: contender->side,
                   contender->command.text, session->timing->input, error) ||
            !stopwatch_run(&session->timer, error))
            return false;
    } while (race->suspended);
    *lap = race->laps[0];
    if (!contender->runs++)
        contender->first = *lap;
    return session_accept(session, contender, lap, error);
}

bool session_run(Session *session, Contender *contender, bool watched, Lap *lap, GError **error) {
    bool sound = set_up(session, contender, error);
    while (sound && contender->runs < session->timing->warmup)
        sound = run_once(session, contender, false, lap, error);
    return sound && run_once(session, contender, watched, lap, error);
}

bool session_race(Session *session, Contender *const *contenders, int turn_ticks, Lap *laps,
                  GError **error) {
    Race *race = race_of(session, &session->timer, error);
    if (!race || !set_up(session, contenders[0], error))
        return false;
    race->turn_ticks = turn_ticks;
    race->watched = true;
    for (int i = 0; i < 2; i++)
        if (!enter(session, &race->entrants[i], contenders[i]->side, contenders[i]->command.text,
                   session->timing->input, error))
            return false;
    do {
        if (!stopwatch_run(&session->timer, error))
            return false;
    } while (race->suspended);
    memcpy(laps, race->laps, sizeof race->laps);
    return true;
}

static bool start_shell(Session *session, const Contender *contender, GError **error) {
    Race *race = race_of(session, &session->timer, error);
    if (!race || !enter(session, &race->entrants[0], contender->side, "", NULL, error) ||
        !stopwatch_run(&session->timer, error))
        return false;
    const Lap *lap = &race->laps[0];
    const double times[] = {lap->wall, lap->cpu, lap->user};
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
        session->shell_times[i][session->shell_starts % SHELL_STARTS] = times[i];
    session->shell_starts++;
    return is_success(lap) || fail_for(session, lap, "its shell, given an empty command, ", error);
}

static double median_of(const double times[SHELL_STARTS]) {
    double copy[SHELL_STARTS];
    return gsl_stats_median(memcpy(copy, times, sizeof copy), 1, SHELL_STARTS);
}

bool session_shell_cost(Session *session, const Contender *contender, double seconds, Lap *cost,
                        GError **error) {
    guint wanted = session->shell_starts +
                   (median_of(session->shell_times[0]) > NOTABLE_SHELL_SHARE * seconds);
    while (session->timing->shell && session->shell_starts < MAX(wanted, SHELL_STARTS))
        if (!start_shell(session, contender, error))
            return false;
    *cost = (Lap){.wall = median_of(session->shell_times[0]),
                  .cpu = median_of(session->shell_times[1]),
                  .user = median_of(session->shell_times[2])};
    return true;
}
