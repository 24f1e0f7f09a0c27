/* `abba time` and `time =`, on real commands. $WORK is work.c. What is asserted of a clock is only
 * a bound that no load can break. */
#include "support/project.h"

#include "log/log.h"

#include <json_pointer.h>
#include <json_tokener.h>

#define TIME "$ABBA time --format json "
#define BUSY "$WORK spin 15"
#define UNTIL(test) "for i in $(seq 3000); do " test " && break; sleep 0.01; done; "
/* The processes that work in this directory, other than the shell that asks and its children. */
#define STRAYS                                                                        \
    "strays() { for p in /proc/[0-9]*; do [ $p/cwd -ef . ] && [ $p != /proc/$$ ] && " \
    "echo $p; done >../strays; grep -q . ../strays; }; "
#define SAY_IF_GONE UNTIL("! strays") "strays || echo gone; "

static const char *directory;

/* In a new, empty directory. */
static Run fresh(const char *script) {
    static int count;
    g_autofree char *name = g_strdup_printf("run%d", count++);
    g_mkdir_with_parents(directory = scratch_path(name), 0777);
    return run_shell("cd '%s'; %s", directory, script);
}

static Run again(const char *script) {
    return run_shell("cd '%s'; %s", directory, script);
}

static void gives(const char *script, int status, const char *text) {
    g_auto(Run) run = fresh(script);
    assert_status(run, status);
    g_autofree char *both = g_strconcat(run.out, run.err, NULL);
    assert_contains(both, text);
}

static double number_at(const Run *run, const char *pointer) {
    json_object *root = json_tokener_parse(run->out), *found = NULL;
    if (json_pointer_get(root, pointer, &found) != 0 || !found)
        fail_msg("no %s in %s%s", pointer, run->out, run->err);
    double number = json_object_get_double(found);
    json_object_put(root);
    return number;
}

static void a_wait_is_timed_whole_and_the_log_repeats_the_report(void **state) {
    (void)state;
    g_auto(Run) run = fresh(TIME "-Nr3 'sleep 0.05' 'sleep 0.1' --out out");
    assert_contains(run.out, "timed by the clock");
    assert_true(number_at(&run, "/results/0/before/median_ns") >= 0.05e9);
    assert_true(number_at(&run, "/results/0/after/median_ns") >= 0.1e9);
    assert_true(number_at(&run, "/results/0/cpu/after_ns") < 0.05e9);
    assert_true(number_at(&run, "/results/0/cpu/low") <= number_at(&run, "/results/0/cpu/high"));
    g_auto(Run) saved = again("$ABBA compare out/samples.log --format json");
    assert_string_equal(saved.out, run.out);
    g_auto(Run) files = again("grep -l 'peak memory' out/report.*");
    assert_contains(files.out, "report.html");
    assert_contains(files.out, "report.md");
}

/* The tool itself holds several times as much as the smaller command. */
static void peak_memory_is_the_commands_own(void **state) {
    (void)state;
    g_auto(Run) run = fresh(TIME "-r2 \"$WORK chase 1 0 8000\" \"$WORK chase 1 0 40000\" true");
    assert_close(number_at(&run, "/results/0/memory/after_bytes") -
                     number_at(&run, "/results/0/memory/before_bytes"),
                 32000 * 1024, 2e6);
    assert_true(number_at(&run, "/results/0/memory/ratio") > 2);
    if (!strstr(g_getenv("ABBA"), "sanitize"))
        assert_true(number_at(&run, "/results/1/memory/after_bytes") < 3e6);
}

/* This shell is slow only with nothing to do, so what is left of any command is the least allowed.
 */
static void the_shells_start_is_taken_off(void **state) {
    (void)state;
    g_auto(Run) run = fresh("echo '[ \"$2\" ] || sleep 0.2' >slow; " TIME "-r9 -S 'sh slow' a b");
    assert_true(number_at(&run, "/results/0/after/median_ns") >= 0.05e9);
    assert_contains(run.out, "too short to tell from the start of its shell");
    assert_contains(verdict_of(&run, "b"), "inconclusive");
}

/* On a loaded machine a pair may be found to wait before anything else is found. */
static void finds(const char *script, const char *text) {
    for (int tries = 0; tries < 9; tries++) {
        g_auto(Run) run = fresh(script);
        if (strstr(run.out, text))
            return;
    }
    gives(script, 0, text);
}

static bool can_take_turns(void) {
    g_auto(Run) run = fresh(TIME "-r2 \"" BUSY "\" \"" BUSY "\"");
    return !strstr(run.out, "cannot watch");
}

static void a_command_that_would_interfere_never_runs_beside_another(void **state) {
    (void)state;
    if (!can_take_turns())
        skip_because("this system has no seccomp notifications");
    finds(TIME "-r3 \"" BUSY " >/dev/null\" \"" BUSY "\" | grep -c 'writes to'", "0");
    finds(TIME "-r3 \"" BUSY "\" \"" BUSY "; : >late\"", "after writes to late");
    finds(TIME "-r3 '$WORK spin 90' 'setsid -w $WORK spin 90'", "after leaves its process group");
    gives("c=\"" BUSY "; mkdir lock || echo clash >>clashes; " BUSY "; rmdir lock\"; " TIME
          "-r3 \"$c\" \"$c\"; ls | wc -l",
          0, "}\n0\n");
    /* It writes only in a run that is held to one CPU, as no first run is. */
    if (g_get_num_processors() > 1)
        finds("c=\"" BUSY "; [ \\$(nproc) -gt 1 ] || : >beside\"; " TIME
              "-r3 \"$c\" \"$c\" >../report; grep -o 'writes to beside' ../report; ls | wc -l",
              "writes to beside\n0\n");
}

static void several_cpus_and_leftovers_are_timed_by_the_clock(void **state) {
    (void)state;
    finds(TIME "-r2 \"" BUSY "\" \"$WORK threads 2 60\"", "after uses several CPUs");
    g_auto(Run) run = fresh(STRAYS TIME "-r2 true 'setsid sleep 600 &'; " SAY_IF_GONE);
    assert_contains(run.out, "\"background\"");
    assert_contains(run.out, "gone");
}

static void hooks_run_in_order(void **state) {
    (void)state;
    gives(TIME "-w1 -r1 -s 'echo s >>f' -c 'echo c >>f' -p 'echo p >>f' -p 'echo q >>f' "
               "'echo a >>f' 'echo b >>f' >/dev/null; xargs <f",
          0, "s p a p a c s q b q b c\n");
    gives(TIME
          "-r6 -L n 1,2 -s 'echo {n} >n' -c 'rm n' 'grep -q {n} n' | grep -c 'failed\\|\"setup\"';"
          "ls | wc -l",
          0, "1\n0\n");
    gives(STRAYS TIME "-r3 -s 'sleep 600 & echo $! >pid' 'kill -0 $(cat pid)' : >/dev/null; "
                      "[ $? -le 1 ] && " SAY_IF_GONE,
          0, "gone");
    gives(TIME "-p 'echo no disk >&2; exit 4' true :", 3,
          "its --prepare exited with 4, after printing: no disk");
    gives(TIME "-r1 --output ./out 'echo one' 'echo two' >/dev/null; cat out", 0, "two\n");
    gives(TIME "-r2 --output pipe 'test -p /dev/stdout' 'test -p /dev/fd/1'", 0, "ratio");
    gives("echo word >in; " TIME "-r2 --input in 'grep -q word' 'grep -q word -'", 0, "ratio");
}

static void statuses_and_outputs_are_compared(void **state) {
    (void)state;
    gives(TIME "-r1 true 'echo why >&2; exit 3'", 3, "after: exited with 3, after printing: why");
    gives(TIME "-r1 -i true 'exit 3'", 0, "the exit statuses differ: 0 before and 3 after");
    gives(TIME "-r1 -Ni true no-such-program", 3, "cannot be started: No such file");
    gives(TIME "-r1 'echo ab' 'echo ba'", 0, "the outputs differ");
    gives(TIME "-r1 --same-output 'echo ab' 'echo ba'", 3, "after: the outputs differ");
    gives(TIME "-r2 --same-output 'seq 99999' 'seq 5; seq 6 99999; echo >&2'", 0, "ratio");
    g_auto(Run) run = fresh(TIME "-r2 -n old -n new true : false : --export-json times.json");
    assert_status(run, 3);
    assert_contains(verdict_of(&run, "false"), "failed");
    assert_int_equal(number_at(&run, "/results/2/after/samples"), 2);
    g_autofree char *path = g_build_filename(directory, "times.json", NULL);
    g_autoptr(Record) exported = log_read(path, NULL);
    assert_int_equal(stored_side(exported)->benchmarks->len, 3);
    assert_int_equal(side_find(stored_side(exported), "old")->samples->len, 2);
}

static void bad_usage_runs_nothing(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "two commands"},
        {"''", "is empty"},
        {": : -p a -p b", "--prepare is given 2 times, for 3"},
        {"-L x", "Missing argument"},
        {"-L x 1,2 -L x 3", "given twice"},
        {"-P x 1 2.5", "needs --parameter-step-size"},
        {"-P x 2 1", "cannot go from 2 to 1"},
        {"-P x 1 nine", "not 'nine'"},
        {"-P x 1 99999999", "combinations"},
        {": -D 1", "needs --parameter-scan"},
        {": -r 2 -m 1", "cannot go with"},
        {": -N -S sh", "cannot go with"},
        {": -S no-such-shell", "no shell named"},
        {"-N \"'\"", "cannot split"},
        {": --input missing", "cannot read"},
        {": --output inherit", "a path with a slash"},
        {": --output missing/out", "cannot write"},
        {": --export-json no/such", "cannot write"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *script =
            g_strdup_printf(TIME "'touch ran' %s; echo $? $(ls)", cases[i][0]);
        g_auto(Run) run = fresh(script);
        assert_contains(run.err, cases[i][1]);
        assert_string_equal(run.out, "2\n");
    }
}

#define HANGS "'setsid sleep 600 & : >began; sleep 600' "
#define UNTIL_BEGUN UNTIL("[ -e began ]")

static void nothing_outlives_a_run(void **state) {
    (void)state;
    g_auto(Run) late = fresh(STRAYS TIME "--timeout 0.3 " HANGS ":; " SAY_IF_GONE);
    assert_contains(late.out, "timed out");
    assert_contains(late.out, "gone");
    gives(STRAYS TIME HANGS ": & " UNTIL_BEGUN "kill -TERM $!; wait $!; echo $?; " SAY_IF_GONE, 0,
          "130\ngone");
    gives(STRAYS TIME HANGS ": & " UNTIL_BEGUN "kill -KILL $!; " SAY_IF_GONE, 0, "gone");
    gives(STRAYS TIME "-s " HANGS ": : & " UNTIL_BEGUN "kill -KILL $!; " SAY_IF_GONE, 0, "gone");
    gives(STRAYS TIME "'sleep 600 & echo $PPID >pid; mv pid began; wait' : & " UNTIL_BEGUN
                      "kill -KILL $! $(cat began); " SAY_IF_GONE,
          0, "gone");
}

static void a_killed_abba_leaves_no_command_stopped(void **state) {
    (void)state;
    if (!can_take_turns())
        skip_because("this system has no seccomp notifications");
    gives(STRAYS TIME "-r999 \"" BUSY "\" \"" BUSY
                      "\" & " UNTIL("strays && grep -qs '^State:.T' $(sed 's|$|/status|' "
                                    "../strays)") "kill -KILL $!; " SAY_IF_GONE,
          0, "gone");
}

static void a_pause_is_in_no_sample(void **state) {
    (void)state;
    g_auto(Run) run = fresh(
        TIME "-Nr1 \"sh -c 'echo \\$PPID >pid; mv pid began; echo >>runs; until [ -e go ]; do "
             "sleep 0.01; done'\" true & " UNTIL_BEGUN
             "kill -STOP $(cat began); sleep 0.1; kill -CONT $(cat began); : >go; wait");
    assert_int_equal(number_at(&run, "/results/0/before/samples"), 1);
    g_auto(Run) runs = again("wc -l <runs");
    assert_string_equal(runs.out, "2\n");
}

/* The script comes with the last commit, and the delay that it reads grew in the one before. */
static void a_repository_names_its_command(void **state) {
    (void)state;
    use_own_git_config();
    g_auto(Run) made = fresh(
        "git init -q; for d in 0.001 0.0010 0.2 0.20; do echo $d >delay; git add .; git commit -qm "
        "\"wait $d\"; done; echo 'sleep $(cat delay); exit $FAULT' >bench; printf 'build = : "
        "$FAULT\\ntime = sh bench\\noverlay = bench\\n' >abba.conf; git add .; git commit -qm "
        "bench");
    assert_status(made, 0);
    static const struct {
        const char *arguments, *text;
        int status;
    } runs[] = {
        {"list", "case\nsh bench", 0},
        {"run --rounds 2 -o -", "peak-bytes", 0},
        {"run --rounds 2 --baseline", "wrote", 0},
        {"perf --rounds 2", "stored", 0},
        {"perf --rounds 2 --no-replay", "peak memory", 0},
        {"perf --rounds 1 --after-var FAULT=7", "after: exited with 7", 3},
        {"perf --rounds 2 --shard 1/2 --out 1 >&2; $ABBA perf --rounds 2 --shard 2/2 --out 2 >&2; "
         "$ABBA merge 1 2",
         "peak memory", 0},
        {"bisect HEAD~4 HEAD --margin 100", "wait 0.2", 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autofree char *script = g_strdup_printf(
            "export XDG_CACHE_HOME=$PWD/../cache; exec 2>&1; $ABBA %s", runs[i].arguments);
        g_auto(Run) run = again(script);
        assert_status(run, runs[i].status);
        assert_contains(run.out, runs[i].text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wait_is_timed_whole_and_the_log_repeats_the_report),
        cmocka_unit_test(peak_memory_is_the_commands_own),
        cmocka_unit_test(the_shells_start_is_taken_off),
        cmocka_unit_test(a_command_that_would_interfere_never_runs_beside_another),
        cmocka_unit_test(several_cpus_and_leftovers_are_timed_by_the_clock),
        cmocka_unit_test(hooks_run_in_order),
        cmocka_unit_test(statuses_and_outputs_are_compared),
        cmocka_unit_test(bad_usage_runs_nothing),
        cmocka_unit_test(nothing_outlives_a_run),
        cmocka_unit_test(a_killed_abba_leaves_no_command_stopped),
        cmocka_unit_test(a_pause_is_in_no_sample),
        cmocka_unit_test(a_repository_names_its_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
