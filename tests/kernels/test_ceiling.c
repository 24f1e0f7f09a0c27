/* The ceiling has no answer to check, but it must write all that it is credited with, and no more.
 */
#include "support/kernels.h"
#include "support/test.h"
#include "worker/answer.h"
#include "worker/cpu.h"
#include "worker/modules.h"

enum { MARGIN = 64, MOST = 20000 };

static _Alignas(64) float inputs[2][MOST], output[MARGIN + MOST + MARGIN];
static const abba_version *ceilings[8];
static int ceiling_count;

static int find_ceilings(void **state) {
    (void)state;
    static Exchange own_exchange;
    static Library library;
    exchange = &own_exchange;
    if (!library_load(&library, 0, g_getenv("KERNEL_MODULE")))
        return 1;
    const abba_version *version;
    for (int i = 0; (version = library_version_at(&library, i)); i++)
        if (g_str_equal(version->name, "ceiling") && runs_here(version))
            ceilings[ceiling_count++] = version;
    return ceiling_count == 0;
}

static abba_call call_with(int64_t reads, int64_t writes, int offset) {
    return (abba_call){.buffers = {inputs[0], inputs[1], output + MARGIN + offset},
                       .layout = {.elements = {MOST, MOST, writes},
                                  .work = {.bytes_read = 4.0 * (double)reads,
                                           .bytes_written = 4.0 * (double)writes}},
                       .caches = {64, 256, 1024},
                       .threads = 1};
}

static void assert_fills_its_output(const abba_version *ceiling, abba_call call) {
    assert_null(ceiling->prepare(&call));
    for (size_t i = 0; i < G_N_ELEMENTS(output); i++)
        output[i] = -1;
    ceiling->run(&call);
    ceiling->release(&call);
    const float *first = call.buffers[2], *end = first + call.layout.elements[2];
    for (const float *at = output; at < output + G_N_ELEMENTS(output); at++)
        if ((*at != -1) != (at >= first && at < end))
            fail_msg("%s, %g bytes read, %g written: element %td is %g", ceiling->isa,
                     call.layout.work.bytes_read, call.layout.work.bytes_written, at - first, *at);
}

static void it_writes_exactly_the_output(void **state) {
    (void)state;
    static const int64_t reads[] = {0, 10, 640, MOST + 1, 2 * (int64_t)MOST};
    static const int64_t writes[] = {1, 100, 4097, MOST};
    for (int i = 0; i < ceiling_count; i++) {
        for (int turn = 0; turn < 40; turn++) {
            abba_call call = call_with(reads[turn % 5], writes[turn % 4], turn / 20);
            call.threads = 1 + turn % 3;
            assert_fills_its_output(ceilings[i], call);
        }
    }
}

static void it_declines_bytes_that_the_buffers_lack(void **state) {
    (void)state;
    abba_call too_much_read = call_with(2 * MOST + 1, 10, 0), doubles = call_with(10, 10, 0);
    doubles.layout.work.bytes_written = 80;
    assert_contains(ceilings[0]->prepare(&too_much_read), "do not fit");
    assert_contains(ceilings[0]->prepare(&doubles), "do not fit");
}

/* Arithmetic leaves no trace but its time. No core does 1,000 flops a nanosecond, and a loaded
 * machine only takes longer. */
static void many_flops_replace_the_traffic(void **state) {
    (void)state;
    for (int i = 0; i < ceiling_count; i++) {
        abba_call call = call_with(10, 10, 0);
        call.layout.work.flops = 1e8;
        assert_null(ceilings[i]->prepare(&call));
        output[MARGIN] = -1;
        double start = cpu_now_ns();
        ceilings[i]->run(&call);
        double ns = cpu_now_ns() - start;
        ceilings[i]->release(&call);
        assert_true(output[MARGIN] == -1);
        assert_true(ns > call.layout.work.flops / 1000);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_writes_exactly_the_output),
        cmocka_unit_test(it_declines_bytes_that_the_buffers_lack),
        cmocka_unit_test(many_flops_replace_the_traffic),
    };
    return cmocka_run_group_tests(tests, find_ceilings, NULL);
}
