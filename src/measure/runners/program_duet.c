#include "measure/runners/program_duet.h"

#include "measure/runners/program_listing.h"

#include <errno.h>
#include <math.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

enum { PAGE = 4096, MOST_FACTOR = 13, MOST_ITERATIONS = 1000000000 };

typedef struct {
    Process shell;
    double timeout;
    int home; /* as in TurnNotes */
    int notes_file, results_file;
    TurnNotes *notes;
} Player;

static void close_once(int *file) {
    if (*file >= 0)
        close(*file);
    *file = -1;
}

static void player_clear(Player *player) {
    process_clear(&player->shell);
    if (player->notes)
        munmap(player->notes, sizeof *player->notes);
    close_once(&player->notes_file);
    close_once(&player->results_file);
}

static char *results_path(const Player *player) {
    return g_strdup_printf("/proc/%d/fd/%d", getpid(), player->results_file);
}

static bool make_files(Player *player, GError **error) {
    player->notes_file = memfd_create("notes", MFD_CLOEXEC);
    player->results_file = memfd_create("results", MFD_CLOEXEC);
    void *shared = player->results_file < 0 || ftruncate(player->notes_file, sizeof(TurnNotes)) != 0
                       ? MAP_FAILED
                       : mmap(NULL, sizeof(TurnNotes), PROT_READ | PROT_WRITE, MAP_SHARED,
                              player->notes_file, 0);
    player->notes = shared == MAP_FAILED ? NULL : shared;
    if (!player->notes)
        fail(error, "cannot start a program: %s", g_strerror(errno));
    return player->notes;
}

/* The warm-up is one iteration, lest a slow first one be taken for a whole repetition. It goes in
 * a variable, which releases before 1.7 pass over, and which yields to the user's flag. The padding
 * moves the stack even where addresses are not randomised. */
static char **settings_for(const DuetRequest *request, guint side) {
    const char *theirs =
        g_environ_getenv(request->sides[side]->environment, "LD_PRELOAD") ?: g_getenv("LD_PRELOAD");
    g_autofree char *libraries = g_strjoin(":", request->preload, theirs, NULL);
    g_autofree char *padding = g_strnfill(abba_random(request->seed, side) % PAGE, '.');
    char **settings = g_environ_setenv(NULL, "ABBA_PADDING", padding, TRUE);
    if (request->preload)
        settings = g_environ_setenv(settings, "LD_PRELOAD", libraries, TRUE);
    if (request->warm_up && !g_getenv("BENCHMARK_MIN_WARMUP_TIME"))
        settings = g_environ_setenv(settings, "BENCHMARK_MIN_WARMUP_TIME", "1e-9", TRUE);
    return settings;
}

gint64 iterations_near(double wanted) {
    gint64 power = 1;
    wanted = CLAMP(wanted, 1, MOST_ITERATIONS);
    while (llround(wanted / (double)power) > MOST_FACTOR)
        power *= 10;
    return MAX(llround(wanted / (double)power), power > 1 ? 2 : 1) * power;
}

/* Where a repetition's first iterations are dearer, sides with different numbers of them differ.
 * Only recent releases take a number. All try 1, then ten times as many while that takes under a
 * tenth of the least time, and then aim at 1.4 times it. So the clock can lead them to one. */
static void plan_steps(TurnNotes *notes, gint64 iterations, double least_time) {
    double *step = notes->steps;
    for (; iterations > MOST_FACTOR; iterations /= 10)
        *step++ = least_time / 100;
    if (iterations > 1)
        *step = 1.4 * least_time / (double)iterations;
}

/* Of two flags, the later counts. Every release takes a time without a unit. */
static bool player_start(Player *player, const DuetRequest *request, guint side, int *socket,
                         GError **error) {
    if (!make_files(player, error))
        return false;
    player->timeout = request->timeout;
    player->notes->home = player->home;
    player->notes->least_turn = request->turn / 2;
    double least_time = request->iterations[side] ? request->turn / 2 : request->turn;
    plan_steps(player->notes, request->iterations[side], least_time);
    g_autofree char *filter = filter_flag(request->names[side]), *results = results_path(player);
    g_autofree char *flags = g_strdup_printf(
        "%s --benchmark_min_time=%.0fe-6 --benchmark_repetitions=%u --benchmark_out=%s "
        "--benchmark_out_format=json --benchmark_report_aggregates_only=false",
        filter, 1e6 * least_time, request->repetitions, results);
    g_auto(GStrv) settings = settings_for(request, side);
    bool started = program_start(&player->shell, request->sides[side], flags, settings,
                                 (const int[]){*socket, player->notes_file}, error);
    close_once(socket);
    return started;
}

static void *play_to_end(void *data) {
    Player *player = data;
    if (player->shell.id)
        process_watch(&player->shell, player->timeout, -1, NULL);
    return NULL;
}

/* With no one at the other end of its socket, a program keeps the turn. */
static bool start_alone(Player *player, const DuetRequest *request, guint side, GError **error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return fail(error, "cannot start a program: %s", g_strerror(errno));
    close(ends[1]);
    bool started = player_start(player, request, side, &ends[0], error);
    close_once(&ends[0]);
    return started;
}

/* Each needs a watcher: one that blocked on a full pipe would keep the turn for ever. */
static void play_both_to_end(Player *first, Player *second) {
    GThread *watcher = g_thread_new("watcher", play_to_end, second);
    play_to_end(first);
    g_thread_join(watcher);
}

static bool play_apart(Player players[2], const DuetRequest *request, GError **error) {
    for (guint i = 0; i < 2; i++) {
        guint side = request->first ^ i;
        if (request->names[side] && !start_alone(&players[side], request, side, error))
            return false;
        play_to_end(&players[side]);
    }
    return true;
}

static bool play_on_one_cpu(Player players[2], const DuetRequest *request, GError **error) {
    players[0].home = players[1].home = sched_getcpu() + 1;
    for (guint i = 0; i < 2; i++)
        if (!start_alone(&players[request->first ^ i], request, request->first ^ i, error))
            return false;
    play_both_to_end(&players[0], &players[1]);
    return true;
}

/* The second starts when the first passes its turn, so that even their starts do not overlap. */
static bool play_in_turns(Player players[2], const DuetRequest *request, GError **error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return fail(error, "cannot start a program: %s", g_strerror(errno));
    Player *first = &players[request->first], *second = &players[!request->first];
    bool started = player_start(first, request, request->first, &ends[0], error);
    if (started && process_watch(&first->shell, first->timeout, ends[1], NULL) == ENDING_WOKEN)
        recv(ends[1], &(int){0}, sizeof(int), 0);
    started = started && player_start(second, request, !request->first, &ends[1], error);
    close_once(&ends[0]);
    close_once(&ends[1]);
    if (started)
        play_both_to_end(first, second);
    return started;
}

/* One thread that never waits costs its CPU time: the rest of its real time went to other work. */
static bool costs_cpu_time(const char *name, const TurnNotes *notes) {
    return notes->turns && !notes->waits && !had_help(notes) &&
           !g_regex_match_simple(NOT_BY_CPU_TIME, name, G_REGEX_RAW, 0);
}

/* The reader takes a row's real time, so for CPU time the two keys change places. */
static bool read_player(Duet *duet, Player *player, const char *name, guint side, GError **error) {
    g_autofree char *path = results_path(player), *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    g_autoptr(GString) results = g_string_new(text);
    if (duet->cpu_time) {
        g_string_replace(results, "\"real_time\":", "\"wall_time\":", 0);
        g_string_replace(results, "\"cpu_time\":", "\"real_time\":", 0);
    }
    if (!printout_read(&duet->printouts[side], &player->shell, results, player->timeout, error))
        return false;
    const Side *printed = printout_side(&duet->printouts[side]);
    /* The readers tidy a few names. */
    duet->results[side] =
        side_find(printed, name)
            ?: (printed->benchmarks->len == 1 ? printed->benchmarks->pdata[0] : NULL);
    return true;
}

bool duet_run(Duet *duet, const DuetRequest *request, GError **error) {
    Player players[2] = {{.notes_file = -1, .results_file = -1},
                         {.notes_file = -1, .results_file = -1}};
    gint64 start = g_get_monotonic_time();
    bool sound = request->way == DUET_TURNS     ? play_in_turns(players, request, error)
                 : request->way == DUET_ONE_CPU ? play_on_one_cpu(players, request, error)
                                                : play_apart(players, request, error);
    duet->seconds = 1e-6 * (double)(g_get_monotonic_time() - start);
    duet->cpu_time = true;
    for (guint s = 0; s < 2 && sound; s++) {
        if (!players[s].notes)
            continue;
        duet->notes[s] = *players[s].notes;
        duet->cpu_time &= costs_cpu_time(request->names[s], &duet->notes[s]);
    }
    for (guint s = 0; s < 2; s++) {
        sound = sound &&
                (!request->names[s] || read_player(duet, &players[s], request->names[s], s, error));
        player_clear(&players[s]);
    }
    return sound;
}

void duet_clear(Duet *duet) {
    printout_clear(&duet->printouts[0]);
    printout_clear(&duet->printouts[1]);
    *duet = (Duet){0};
}
