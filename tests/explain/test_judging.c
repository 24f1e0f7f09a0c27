/* Explanations of made-up profiles: who is blamed, what is found in loops, and what is written. */
#include "judge/explain/explain.h"
#include "measure/explain/disassembly.h"
#include "support/records.h"
#include "support/test.h"

#include <gsl/gsl_randist.h>

enum { ROUNDS = 10 };

static GPtrArray *garbage, *profiles;
static Profile profile;
static Record *record;
static Comparison *comparison;
static Explanation *explanation;

/* A site's path is its listing. */
static GArray *listing_of(const Site *site, GError **error) {
    (void)error;
    return disassembly_parse(site->path);
}

static Site *site_of(const char *function, bool runtime) {
    Site *site = g_new(Site, 1);
    *site = (Site){g_intern_string("lib.so"), g_intern_string("0:\tret"), .end = 1 << 12,
                   .frames = g_array_new(FALSE, FALSE, sizeof(Frame))};
    Frame frame = {g_intern_string(function), g_intern_string("a.c:1"), .runtime = runtime};
    g_array_append_val(site->frames, frame);
    g_ptr_array_add(garbage, site);
    return site;
}

static void site_free(Site *site) {
    g_array_unref(site->frames);
    g_free(site);
}

static Site *own(const char *function) {
    return site_of(function, false);
}

static Site *stripped(const char *program) {
    Site *site = own("[unnamed]");
    site->object = g_intern_string(program);
    site->program = true;
    site->end = 0;
    return site;
}

static const Stack *stack_of(const Site *inner, const Site *caller) {
    Stack *stack = g_malloc(sizeof(Stack) + 2 * sizeof(Site *));
    *stack = (Stack){profile.stacks->len, caller ? 2 : 1};
    stack->sites[0] = inner;
    stack->sites[1] = caller;
    g_ptr_array_add(profile.stacks, stack);
    return stack;
}

static void tick(const Stack *stack, guint side, guint round, double ns) {
    g_array_append_vals(profile.ticks, &(Tick){stack, side, round, ns}, ns > 0);
}

/* The after side's rounds lie by turns 1% above and below its time. */
static void spend(const Site *inner, const Site *caller, double before, double after) {
    const Stack *stack = stack_of(inner, caller);
    for (guint round = 0; round < ROUNDS; round++) {
        tick(stack, BEFORE, round, before);
        tick(stack, AFTER, round, after * (round % 2 ? 1.01 : 0.99));
    }
}

static int begin(void **state) {
    (void)state;
    garbage = g_ptr_array_new_with_free_func((GDestroyNotify)site_free);
    profile = (Profile){"case", ROUNDS, g_ptr_array_new_with_free_func(g_free),
                        g_array_new(FALSE, FALSE, sizeof(Tick)),
                        .counters = g_array_new(FALSE, FALSE, sizeof(Counter))};
    g_ptr_array_add(profiles = g_ptr_array_new(), &profile);
    record = two_sides(true);
    return 0;
}

static int end(void **state) {
    (void)state;
    g_clear_pointer(&explanation, explanation_free);
    g_clear_pointer(&comparison, comparison_free);
    record_free(record);
    g_ptr_array_unref(profiles);
    g_ptr_array_unref(profile.stacks);
    g_array_unref(profile.ticks);
    g_array_unref(profile.counters);
    g_ptr_array_unref(garbage);
    return 0;
}

static void begin_again(void) {
    end(NULL);
    begin(NULL);
}

/* `ratio` is the verdict's, of a case that took 1 µs. */
static const CaseExplanation *explained(double ratio) {
    add_rounds(record, profile.name, ratio, ratio, ROUNDS);
    comparison = judged(record);
    explanation = explain(comparison, profiles, listing_of);
    return &g_array_index(explanation->cases, CaseExplanation, 0);
}

static const Function *function_at(const CaseExplanation *item, guint index) {
    assert_true(index < item->functions->len);
    return &g_array_index(item->functions, Function, index);
}

static void assert_reported(Format format, const char *part, bool wanted) {
    g_autofree char *report = rendered(REPORT_EXPLANATION, explanation, format);
    check_contains(report, part, wanted, __FILE__, __LINE__);
}

static void functions_are_ordered_by_their_change_not_their_size(void **state) {
    (void)state;
    spend(own("large"), own("main"), 700, 700);
    spend(own("fell"), own("main"), 200, 100);
    spend(own("rose"), own("main"), 100, 400);
    const CaseExplanation *item = explained(1.2);
    assert_string_equal(function_at(item, 0)->name, "rose");
    assert_string_equal(function_at(item, 1)->name, "fell");
    assert_int_equal(item->moved, 2);
    assert_close(function_at(item, 0)->ns[AFTER], 400, 1e-9);
    /* Student's t for 9 degrees of freedom, and ten changes 4 ns from their mean. */
    assert_close(function_at(item, 0)->high, 300 + 2.262157 * 4 / 3, 1e-4);
    assert_close(function_at(item, 0)->low, 300 - 2.262157 * 4 / 3, 1e-4);
    assert_int_equal(explanation->warnings->len, 0);
    assert_reported(FORMAT_TEXT, "The time moved most in rose: +300.0 ns a call.", true);
}

static void noise_seldom_names_a_function(void **state) {
    (void)state;
    enum { RUNS = 400, FUNCTIONS = 12 };
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    guint naming = 0;
    for (int run = 0; run < RUNS; run++, begin_again()) {
        for (int i = 0; i < FUNCTIONS; i++) {
            const Stack *stack = stack_of(own((char[]){(char)('a' + i), 0}), NULL);
            for (guint k = 0; k < 2 * ROUNDS; k++)
                tick(stack, k % 2, k / 2, 80 * gsl_ran_lognormal(random, 0, 0.5));
        }
        bool named = explained(1)->moved;
        naming += named;
        assert_reported(FORMAT_JSON, "\"moved\"", named);
    }
    gsl_rng_free(random);
    assert_in_range(naming, 0, RUNS / 100);
}

/* Changes of 100 and 2,100 ns by turns give t = 3.3: past the plain bound, short of the other. */
static void a_verdict_lowers_the_bar_for_the_function_that_agrees(void **state) {
    (void)state;
    static const double ratios[] = {2, 1, 0.5};
    for (size_t i = 0; i < G_N_ELEMENTS(ratios); i++, begin_again()) {
        spend(own("steady"), NULL, 500, 500);
        const Stack *stack = stack_of(own("erratic"), NULL);
        for (guint round = 0; round < ROUNDS; round++) {
            tick(stack, BEFORE, round, 500);
            tick(stack, AFTER, round, round % 2 ? 600 : 2600);
        }
        assert_int_equal(explained(ratios[i])->moved, ratios[i] > 1);
    }
}

static void the_runtimes_time_is_its_callers(void **state) {
    (void)state;
    spend(own("pack"), NULL, 1000, 1000);
    spend(site_of("malloc", true), own("pack"), 0, 500);
    const CaseExplanation *item = explained(1.5);
    assert_int_equal(item->functions->len, 1);
    assert_close(function_at(item, 0)->ns[AFTER], 1500, 1e-9);
    assert_reported(FORMAT_TEXT, "pack: +500.0 ns in malloc", true);
}

static void a_function_is_itself_whether_inlined_or_not(void **state) {
    (void)state;
    Site *inlined = own("outer");
    Frame frame = {g_intern_string("inner"), g_intern_string("b.h:7"), .inlined_bytes = 8};
    g_array_prepend_val(inlined->frames, frame);
    spend(inlined, NULL, 1000, 0);
    spend(own("inner"), own("outer"), 0, 2000);
    assert_close(function_at(explained(2), 0)->ns[BEFORE], 1000, 1e-9);
    assert_reported(FORMAT_TEXT, "inlined in outer before, but not after; before, at b.h:7", true);
}

static void stripped_programs_are_matched_but_a_pipeline_is_kept_apart(void **state) {
    (void)state;
    spend(stripped("old"), NULL, 600, 0);
    spend(stripped("new"), NULL, 0, 900);
    spend(stripped("wc"), NULL, 400, 400);
    const CaseExplanation *item = explained(1.3);
    assert_int_equal(item->functions->len, 2);
    assert_string_equal(function_at(item, 0)->name, "[unnamed code in the program]");
    assert_close(change_of(function_at(item, 0)->ns), 300, 1e-9);
    assert_string_equal(function_at(item, 1)->name, "[unnamed code in wc]");
    assert_true(warnings_have(explanation->warnings, "no-symbols"));
}

static void losing_its_symbols_does_not_make_a_function_faster(void **state) {
    (void)state;
    spend(own("work"), NULL, 1000, 0);
    spend(stripped("new"), NULL, 0, 1000);
    assert_int_equal(explained(1)->moved, 0);
    assert_reported(FORMAT_TEXT, "on the after side, the program has no symbols", true);
}

static void waiting_is_pointed_out(void **state) {
    (void)state;
    spend(own("work"), NULL, 1000, 1000);
    explained(2);
    assert_true(warnings_have(explanation->warnings, "unaccounted"));
    begin_again();
    Site *barrier = site_of("GOMP_parallel", true);
    barrier->openmp = true;
    spend(own("work"), NULL, 1000, 1000);
    spend(barrier, own("work"), 0, 1000);
    spend(barrier, NULL, 0, 9000);
    assert_close(explained(2)->ns[AFTER], 2000, 1e-9);
    assert_int_equal(explanation->warnings->len, 1);
    assert_true(warnings_have(explanation->warnings, "barriers"));
}

/* A function with one loop, as objdump prints it. Gives the site of the loop's first instruction.
 */
static Site *looping(guint top, const char *body, const char *jump) {
    g_autoptr(GString) listing = g_string_new("0000 <work>:\n   0:\tpush   %rbx\n");
    g_auto(GStrv) lines = g_strsplit(body, ";", -1);
    guint address = top;
    for (char **line = lines; *line; line++, address += 4)
        g_string_append_printf(listing, "%4x:\t%s\n", address, *line);
    g_string_append_printf(listing, "%4x:\t%s    %x <work+0x%x>\n%4x:\tret\n", address, jump, top,
                           top, address + 4);
    Site *site = own("work");
    site->path = g_intern_string(listing->str);
    site->address = top;
    return site;
}

static void loops_are_compared(void **state) {
    (void)state;
    static const struct {
        const char *before, *after, *kinds, *words;
        guint shift;
        bool arm;
    } cases[] = {
        {"vaddps (%rdi),%zmm0,%zmm0", "vaddps (%rdi),%ymm0,%ymm0", "vector-width",
         .words = "narrower vectors: 512-bit before, 256-bit after"},
        {"addps  %xmm1,%xmm0", "addss  %xmm1,%xmm0;movaps %xmm0,%xmm2", "vector-width length",
         .words = "128-bit before, scalar after"},
        {"add    %rbx,%rax", "add    0x8(%rsp),%rax;mov    %rax,0x10(%rsp)", "spills length",
         .words = "more spills: 0 accesses to the stack before, 2 after"},
        {"add    %rbx,%rax", "call   900 <malloc@plt>", "call length", .words = "now calls malloc"},
        {"imul   %rcx", "div    %rcx", "division length",
         .words = "divisions in the loop: 0 before, 1 after"},
        {"mulss  %xmm1,%xmm0", "cvtss2sd %xmm0,%xmm0", "conversion length", .words = "0 before, 1"},
        {"addl   $0x1,(%rdi)", "lock addl $0x1,(%rdi)", "atomic length", .words = "atomic"},
        {"add    0x2f10(%rip),%eax        # 4010 <n>;call   900 <f>",
         "add    0x3e00(%rip),%eax        # 5020 <n>;call   a40 <f>", "same-code",
         "instructions are the same: look", .shift = 128},
        {"add    %rbx,%rax", "add    %rbx,%rax", "same-code alignment",
         "byte 0 of a 64-byte line before, and 60 after", .shift = 60},
        {"fadd\tv0.4s, v0.4s, v1.4s", "ldr\ts1, [sp, #8];fdiv\ts0, s0, s1;bl\t900 <sinf@plt>",
         "vector-width call spills division length", "now calls sinf", .arm = true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++, begin_again()) {
        const char *jump = cases[i].arm ? "b.ne" : "jne";
        spend(looping(64, cases[i].before, jump), NULL, 1000, 0);
        spend(looping(64 + cases[i].shift, cases[i].after, jump), NULL, 0, 2000);
        const GArray *loops = explained(2)->loops;
        assert_int_equal(loops->len, 1);
        const GArray *findings = g_array_index(loops, HotLoop, 0).findings;
        g_autoptr(GString) kinds = g_string_new(NULL);
        for (guint k = 0; k < findings->len; k++)
            g_string_append_printf(kinds, " %s", g_array_index(findings, LoopFinding, k).kind);
        assert_string_equal(kinds->str + 1, cases[i].kinds);
        assert_reported(FORMAT_TEXT, cases[i].words, true);
        assert_reported(FORMAT_TEXT, " <top>", true);
    }
}

/* As two overloads, and as two loops of one symbol. */
static void the_loop_shown_is_the_one_whose_time_moved(void **state) {
    (void)state;
    for (int joined = 0; joined < 2; joined++, begin_again()) {
        for (int s = 0; s < 2; s++) {
            Site *large = looping(64, "add %rbx,%rax", "jne"),
                 *small = looping(128, s ? "div %rcx" : "imul %rcx", "jne");
            g_autofree char *both = g_strconcat(large->path, strstr(small->path, "  80:"), NULL);
            if (joined)
                large->path = small->path = g_intern_string(both);
            spend(large, NULL, s ? 0 : 800, s ? 810 : 0);
            spend(small, NULL, s ? 0 : 200, s ? 400 : 0);
        }
        assert_int_equal(explained(1.2)->loops->len, 1);
        assert_reported(FORMAT_TEXT, "divisions in the loop: 0 before, 1 after", true);
        assert_reported(FORMAT_TEXT, "are the same", false);
    }
}

static void a_steady_loop_is_not_shown_for_a_change_outside_it(void **state) {
    (void)state;
    Site *loop = looping(64, "add %rbx,%rax", "jne"), *entry = own("work");
    entry->path = loop->path;
    spend(loop, NULL, 900, 900);
    spend(entry, NULL, 100, 400);
    assert_int_equal(explained(1.3)->loops->len, 0);
}

static void the_headline_follows_the_verdict(void **state) {
    (void)state;
    spend(own("prefix"), NULL, 750, 0);
    spend(own("sum"), NULL, 0, 749);
    spend(own("half"), NULL, 250, 400);
    explained(1.15);
    assert_reported(FORMAT_TEXT,
                    "rose most in half: +150.0 ns a call. This takes sum to replace prefix.", true);
    begin_again();
    spend(own("a"), NULL, 400, 100);
    spend(own("b"), NULL, 300, 550);
    spend(own("c"), NULL, 300, 500);
    explained(1.15);
    assert_reported(FORMAT_TEXT, "The time rose most in b: +250.0 ns", true);
}

static void an_unconfirmed_wait_is_noted_and_needs_no_longer_budget(void **state) {
    (void)state;
    spend(own("work"), NULL, 1000, 1000);
    add_rounds(record, profile.name, 1.5, 1.5, ROUNDS);
    comparison = judged(record);
    g_array_index(comparison->results, Result, 0).verdict = VERDICT_INCONCLUSIVE;
    explanation = explain(comparison, profiles, listing_of);
    assert_reported(FORMAT_TEXT, "case: inconclusive, +50.0%", true);
    assert_reported(FORMAT_TEXT, "%] (too few rounds to confirm)", true);
    assert_reported(FORMAT_TEXT, "--budget", false);
    assert_true(warnings_have(explanation->warnings, "unaccounted"));
}

static void names_stay_text_in_the_page_and_the_folded_stacks(void **state) {
    (void)state;
    spend(own("f<b>;\x1b"), own("main"), 1, 3);
    spend(own("gone"), own("main"), 2, 0);
    explained(1);
    assert_reported(FORMAT_TEXT, "\x1b", false);
    Review review = {explanation, .command = "abba", .templates = "plots"};
    assert_true(report_save(REPORT_EXPLANATION, &review, NULL, scratch_path("out"), NULL));
    g_autofree char *both = read_file(scratch_path("out/diff.folded")),
                    *after = read_file(scratch_path("out/after.folded"));
    g_autofree char *page = read_file(scratch_path("out/explain.html"));
    assert_contains(page, "<g class=\"slower\"><title>f&lt;b&gt;;\\x1b,");
    assert_contains(page, "<g class=\"faster\"><title>gone,");
    assert_lacks(page, "f<b>");
    assert_string_equal(both, "case;main;f<b>,\\x1b 1000 3000\ncase;main;gone 2000 0\n");
    assert_string_equal(after, "case;main;f<b>,\\x1b 3000\n");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, begin, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(functions_are_ordered_by_their_change_not_their_size),
        TEST(noise_seldom_names_a_function),
        TEST(a_verdict_lowers_the_bar_for_the_function_that_agrees),
        TEST(the_runtimes_time_is_its_callers),
        TEST(a_function_is_itself_whether_inlined_or_not),
        TEST(stripped_programs_are_matched_but_a_pipeline_is_kept_apart),
        TEST(losing_its_symbols_does_not_make_a_function_faster),
        TEST(waiting_is_pointed_out),
        TEST(loops_are_compared),
        TEST(the_loop_shown_is_the_one_whose_time_moved),
        TEST(a_steady_loop_is_not_shown_for_a_change_outside_it),
        TEST(the_headline_follows_the_verdict),
        TEST(an_unconfirmed_wait_is_noted_and_needs_no_longer_budget),
        TEST(names_stay_text_in_the_page_and_the_folded_stacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
