/* The CUDA versions' own source, run on the CPU shim between guard pages and checked as the worker
 * checks any version. */
#include "cuda/shim/settings.h"
#include "support/test.h"
#include "worker/answer.h"
#include "worker/case.h"
#include "worker/jobs.h"
#include "worker/verify.h"

#include <dlfcn.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_VERSIONS = 128 };

/* A grid as large as it likes on a large GPU; then a few blocks that must loop, in both orders. */
static const ShimSettings machines[] = {{INT32_MAX, 132, false}, {3, 1, true}, {2, 5, false}};

static ShimSettings *settings;
static Library library;
static abba_version versions[MOST_VERSIONS];
static int version_count;

static void *symbol(const char *module_variable, const char *name) {
    void *module = dlopen(g_getenv(module_variable), RTLD_NOW | RTLD_LOCAL);
    void *address = module ? dlsym(module, name) : NULL;
    if (!address)
        fail_msg("$%s: %s", module_variable, dlerror());
    return address;
}

/* The built-in operators, with no versions but the CUDA ones, which lose their device. */
static int load(void **state) {
    static Exchange answers;
    static abba_module module;
    static const abba_version *table[MOST_VERSIONS];
    (void)state;
    const abba_module *shim = symbol("SHIM_MODULE", "abba_descriptor");
    version_count = (int)(shim->versions_end - shim->versions);
    assert_in_range(version_count, 1, MOST_VERSIONS);
    for (int i = 0; i < version_count; i++) {
        versions[i] = *shim->versions[i];
        assert_string_equal(versions[i].device->name, "gpu");
        versions[i].device = NULL;
        table[i] = &versions[i];
    }
    exchange = &answers;
    assert_true(library_load(&library, 0, g_getenv("KERNEL_MODULE")));
    module = *library.modules[0];
    module.versions = table;
    module.versions_end = table + version_count;
    library.modules[0] = &module;
    settings = symbol("SHIM_MODULE", "shim_settings");
    return 0;
}

static Job *new_job(const char *case_text, const char *version, uint64_t seed) {
    static Job job;
    job = (Job){.device = "cpu", .side_count = 1, .input_seed = seed, .order_seed = seed};
    job.sides[0].threads = 1;
    g_strlcpy(job.case_text, case_text, sizeof job.case_text);
    g_strlcpy(job.sides[0].version, version, sizeof job.sides[0].version);
    exchange->answer = (Answer){0};
    return &job;
}

static void assert_passed(const Job *job) {
    const Answer *answer = &exchange->answer;
    if (answer->status != STATUS_OK)
        fail_msg("%s @%s %s, on %d blocks at most: %s", job->case_text, job->sides[0].version,
                 answer->shape, settings->max_blocks, answer->reason);
}

static bool is_for(const abba_version *version, const char *case_text) {
    return g_str_has_prefix(case_text, version->op) && case_text[strlen(version->op)] == ' ';
}

/* Each version, on each machine, with buffers that are aligned, end at a guard page, or neither. */
static void check_case(const char *case_text) {
    static const Placement placements[] = {PLACE_AT_END, PLACE_AT_START, PLACE_ANYWHERE};
    static uint64_t seed;
    int checked = 0;
    seed++;
    for (int i = 0; i < version_count; i++) {
        for (size_t turn = 0; is_for(&versions[i], case_text) && turn < 3; turn++, checked++) {
            const Job *job = new_job(case_text, versions[i].name, seed);
            Trial trial;
            double unused[2];
            *settings = machines[turn];
            if (trial_open(&trial, job, &library, placements[(turn + seed) % 3]))
                verify(&trial, DEPTH_THOROUGH, seed, unused);
            trial_close(&trial);
            assert_passed(job);
        }
    }
    assert_int_not_equal(checked, 0);
}

static void check_cases(const char *const *cases) {
    for (; *cases; cases++)
        check_case(*cases);
}
#define CHECK_CASES(...) check_cases((const char *const[]){__VA_ARGS__, NULL})

/* An operator need not have one, but a file that registers none would go unchecked. */
static void every_cuda_file_of_an_operator_gives_a_version(void **state) {
    (void)state;
    const abba_operator *op;
    int files = 0;
    for (int i = 0; (op = library_operator_at(&library, i)); i++) {
        g_autofree char *file = g_build_filename("kernels", op->name, "gpu.cu", NULL);
        if (!g_file_test(file, G_FILE_TEST_EXISTS))
            continue;
        files++;
        if (!library_current_version(&library, op->name, "cpu"))
            fail_msg("%s gives %s no CUDA version", file, op->name);
    }
    assert_true(files > 0);
}

static void versions_are_right_at_random_shapes(void **state) {
    (void)state;
    for (int i = 0; i < version_count; i++) {
        const char *op = strcmp(versions[i].op, "*") == 0 ? "memcpy" : versions[i].op;
        for (size_t turn = 0; turn < G_N_ELEMENTS(machines); turn++) {
            Job *job = new_job(op, versions[i].name, (uint64_t)i * 3 + turn);
            job->shapes = 5;
            *settings = machines[turn];
            job_shapes(job, &library);
            assert_passed(job);
            assert_int_equal(exchange->answer.shapes_checked, job->shapes);
        }
    }
}

static void maps_handle_ends_and_seams(void **state) {
    (void)state;
    for (int n = 1; n <= 9; n++) {
        static const char *const formats[] = {"memcpy rows=%d cols=1", "slicing rows=%d cols=3",
                                              "padding rows=%d cols=5", "striding rows=%d cols=7",
                                              "broadcasting rows=%d cols=5"};
        for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
            g_autofree char *text = g_strdup_printf(formats[i], n);
            check_case(text);
        }
    }
    CHECK_CASES("random rows=65543 cols=1", "random rows=21847 cols=3");
}

static void tiles_handle_their_edges(void **state) {
    (void)state;
    CHECK_CASES("shuffling rows=64 cols=128", "shuffling rows=129 cols=191",
                "shuffling rows=1 cols=300", "shuffling rows=300 cols=1",
                "resize_nearest n=3 h=7 w=45 c=6 oh=14 ow=90",
                "resize_nearest n=1 h=26 w=26 c=1 oh=22 ow=22",
                "resize_bilinear n=2 h=9 w=130 c=3 oh=17 ow=171 mode=half_pixel",
                "resize_bilinear n=1 h=40 w=2 c=257 oh=16 ow=3 mode=align_corners");
}

static void long_sums_are_split(void **state) {
    (void)state;
    CHECK_CASES("row_reduction rows=12301 cols=2", "row_reduction rows=5000 cols=3",
                "row_reduction rows=1029 cols=5", "col_reduction rows=131 cols=203",
                "col_reduction rows=1 cols=1500", "col_reduction rows=256 cols=129",
                "full_reduction rows=333 cols=301", "full_reduction rows=1 cols=1");
}

/* Large and small tiles, aligned or not, with k whole or in parts. Three turns of each shape that
 * can be aligned put it on every machine that way. */
static void contraction_takes_every_path(void **state) {
    (void)state;
    for (int turn = 0; turn < 3; turn++)
        CHECK_CASES("contraction m=132 k=20 n=130", "contraction m=64 k=396 n=9");
    CHECK_CASES("contraction m=257 k=9 n=129", "contraction m=67 k=263 n=5",
                "contraction m=1 k=1 n=1", "contraction m=1 k=1100 n=1");
}

/* On a large GPU, whether the current version keeps parts of its sums in scratch. */
static bool splits(const char *case_text) {
    abba_call call = {0};
    const abba_operator *op = case_operator(&library, case_text);
    assert_true(op && case_parse(op, case_text, &call));
    const abba_version *version = library_version(&library, op->name, "", "cpu", "");
    *settings = machines[0];
    assert_null(version->prepare(&call));
    bool has_scratch = call.state;
    version->release(&call);
    return has_scratch;
}

/* The shapes that `make gpu-report` checks on a GPU. */
static void the_suite_of_paths_takes_them(void **state) {
    (void)state;
    g_autofree char *text = read_file("kernels/cuda/paths.suite");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    bool in_parts = false;
    for (char **line = lines; *line; line++) {
        if (**line == '#')
            in_parts = strstr(*line, "in parts");
        if (**line == '#' || !**line)
            continue;
        if (splits(*line) != in_parts)
            fail_msg("%s is%s split", *line, in_parts ? " not" : "");
        check_case(*line);
    }
}

static void convolution_takes_kernels_of_any_size(void **state) {
    (void)state;
    for (int p = 1; p <= 9; p++) {
        g_autofree char *text =
            g_strdup_printf("convolution rows=138 cols=12 p=%d q=%d", p, 10 - p);
        check_case(text);
    }
    CHECK_CASES("convolution rows=10 cols=10 p=4 q=7", "convolution rows=135 cols=39 p=8 q=8",
                "convolution rows=261 cols=68 p=2 q=3", "convolution rows=70 cols=9 p=64 q=7",
                "convolution rows=9 cols=66 p=7 q=64", "convolution rows=17 cols=17 p=17 q=17");
}

/* Runs a case's current version on the caller's buffers. */
static void run_on(const char *case_text, void *const *buffers) {
    const Job *job = new_job(case_text, "", 0);
    abba_call call = {0};
    const abba_operator *op = case_operator(&library, case_text);
    assert_true(op && case_parse(op, case_text, &call));
    memcpy(call.buffers, buffers, (size_t)operator_buffer_count(op) * sizeof *buffers);
    const abba_version *version = library_version(&library, op->name, "", "cpu", "");
    assert_passed(job);
    *settings = machines[2];
    assert_null(version->prepare(&call));
    version->run(&call);
    version->release(&call);
    assert_null(call.error);
}

static void a_long_sum_of_ones_does_not_stick(void **state) {
    (void)state;
    enum { COUNT = 5000 * 5000 };
    g_autofree float *ones = g_new(float, COUNT);
    float sum = 0;
    for (int i = 0; i < COUNT; i++)
        ones[i] = 1;
    run_on("full_reduction rows=5000 cols=5000", (void *[]){ones, &sum});
    assert_close(sum, COUNT, 0);
}

/* The zeros that fill a tile must never meet a value: 0 × ∞ would spread NaNs. */
static void an_infinity_reaches_only_its_own_outputs(void **state) {
    (void)state;
    float a[3 * 3] = {1, 1, 1, 1, 1, 1, 1, 1, INFINITY}, ones[3 * 3] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
    float out[3 * 3];
    run_on("convolution rows=3 cols=3 p=2 q=2", (void *[]){a, ones, out});
    assert_memory_equal(out, ((float[]){4, 4, 4, INFINITY}), 4 * sizeof(float));
    run_on("contraction m=3 k=3 n=1", (void *[]){a, ones, out});
    assert_memory_equal(out, ((float[]){3, 3, INFINITY}), 3 * sizeof(float));
}

/* Inputs of 2^33 elements, of which only the pages that are read exist. */
static void offsets_pass_32_bits(void **state) {
    (void)state;
    const size_t count = (size_t)1 << 33, bytes = count * sizeof(float);
    float out[4];
    float *a = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_ptr_not_equal(a, MAP_FAILED);
    size_t page = (size_t)getpagesize();
    assert_int_equal(mprotect(a + count / 4 * 3, page, PROT_READ | PROT_WRITE), 0);
    a[count / 4 * 3] = 7;
    const float expected[4] = {0, 0, 0, 7};
    const char *const cases[] = {"row_chip rows=2147483648 cols=4",
                                 "resize_nearest n=4 h=32768 w=65536 c=1 oh=1 ow=1",
                                 "resize_bilinear n=1 h=1 w=8589934592 c=1 oh=1 ow=4"};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        memset(out, 0xff, sizeof out);
        run_on(cases[i], (void *[]){a, out});
        assert_memory_equal(out, expected, sizeof out);
    }
    munmap(a, bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cuda_file_of_an_operator_gives_a_version),
        cmocka_unit_test(versions_are_right_at_random_shapes),
        cmocka_unit_test(maps_handle_ends_and_seams),
        cmocka_unit_test(tiles_handle_their_edges),
        cmocka_unit_test(long_sums_are_split),
        cmocka_unit_test(contraction_takes_every_path),
        cmocka_unit_test(the_suite_of_paths_takes_them),
        cmocka_unit_test(convolution_takes_kernels_of_any_size),
        cmocka_unit_test(a_long_sum_of_ones_does_not_stick),
        cmocka_unit_test(an_infinity_reaches_only_its_own_outputs),
        cmocka_unit_test(offsets_pass_32_bits),
    };
    return cmocka_run_group_tests(tests, load, NULL);
}
