/* What an operator declares: its mistakes, its cases, its inputs and its tolerances. */
#include "support/test.h"
#include "worker/answer.h"
#include "worker/case.h"
#include "worker/declarations.h"
#include "worker/inputs.h"
#include "worker/tolerance.h"

#include <math.h>

static Exchange own_exchange;

static const char *fault_of(bool outcome) {
    const char *reason = g_intern_string(outcome ? "no fault" : exchange->answer.reason);
    exchange->answer.status = STATUS_OK;
    return reason;
}

static const char *declare(abba_parameter parameter, abba_buffer buffer) {
    parameter.name = "n", buffer.name = "x", buffer.size = buffer.size ?: "1";
    const abba_operator op = {"op", .parameters = {parameter}, .buffers = {buffer}}, *table = &op;
    return fault_of(declarations_check(&(abba_module){.operators = &table, &table + 1}));
}

static void a_bad_declaration_names_its_field(void **state) {
    (void)state;
    static const struct {
        const char *fault;
        abba_parameter parameter;
        abba_buffer buffer;
    } mistakes[] = {
        {"no fault", .buffer = {.size = "(n + 1) * 2"}},
        {"parameter 'n': .min is above .max", .parameter = {.min = 2, .max = 1}},
        {"leave no value", .parameter = {.min = 1, .max = 31, .multiple_of = 32}},
        {"leave no value", .parameter = {.multiple_of = 3, .power_of_two = 1}},
        {"are for integers", .parameter = {.min = 1, .kind = ABBA_REAL}},
        {".low and .high are for reals", .parameter = {.high = 1}},
        {"buffer 'x': .low is above .high", .buffer = {.low = 1}},
        {"beyond its type", .buffer = {.type = ABBA_I8, .high = 200}},
        {"beyond its type", .buffer = {.type = ABBA_F16, .high = 1e5}},
        {"beyond its type", .buffer = {.type = ABBA_F32, .high = 1e39}},
        {"beyond its type", .buffer = {.type = ABBA_U8, .high = 1000}},
        {"is not whole", .buffer = {.type = ABBA_I32, .low = 0.2, .high = 0.8}},
        {"an integer cannot have", .buffer = {.type = ABBA_I32, .domain = ABBA_NANS}},
        {"needs .record_bytes", .buffer = {.type = ABBA_RECORD}},
        {".type is no abba_type", .buffer = {.type = ABBA_RECORD + 1}},
        {"are for outputs", .buffer = {.ulps = 1}},
        {"are for inputs", .buffer = {.role = ABBA_OUTPUT, .pattern = ABBA_SORTED}},
        {"is negative", .buffer = {.role = ABBA_OUTPUT, .relative = -1}},
        {".alignment is a power of two", .buffer = {.alignment = 24}},
        {".size \"n * m\" cannot be read at \"m\"", .buffer = {.size = "n * m"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++)
        assert_contains(declare(mistakes[i].parameter, mistakes[i].buffer), mistakes[i].fault);
}

static void parameters_have_kinds_and_constraints(void **state) {
    (void)state;
    const abba_operator op = {"op", .parameters = {
                                        {"m", .default_value = "32", .multiple_of = 32},
                                        {"p", .default_value = "1", .power_of_two = 1},
                                        {"r", .default_value = "1", .high = 2, .kind = ABBA_REAL},
                                        {"t", .default_value = "", .kind = ABBA_TEXT},
                                    }};
    abba_call call = {0};
    assert_true(case_parse(&op, "op m=96 p=8 r=1.5e-1 t=\"A \"\"b\"\", c\"", &call));
    assert_close(abba_real(call.parameters[2]), 0.15, 0);
    assert_string_equal(abba_text(call.parameters[3]), "A \"b\", c");
    static const char *const mistakes[][2] = {
        {"op m=48", "m=48 is not a multiple of 32"}, {"op p=6", "p=6 is not a power of two"},
        {"op r=3", "r=3 is not from 0 to 2"},        {"op r=nan", "r takes a finite number"},
        {"op t=bare", "in straight double quotes"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++)
        assert_contains(fault_of(case_parse(&op, mistakes[i][0], &call)), mistakes[i][1]);
}

static const abba_operator matrix = {"op", .parameters = {{"m", .min = 1}, {"k", .min = 1}},
                                     .buffers = {{"a", .size = "m * k"}}};
static const float six[] = {1, 2, 3, 4, 5, 6};

/* With no header, a raw file. */
static const char *read_matrix(const char *name, const char *header, size_t bytes,
                               const char *words, abba_call *call) {
    g_autoptr(GString) file = g_string_new(NULL);
    if (header)
        g_string_append_printf(file, "\x93NUMPY\1%cv%c%-117s\n", 0, 0, header);
    g_string_append_len(file, (const char *)six, (gssize)bytes);
    assert_true(g_file_set_contents(scratch_path(name), file->str, (gssize)file->len, NULL));
    g_autofree char *text = g_strdup_printf("op a=\"%s\"%s", scratch_path(name), words);
    return fault_of(case_parse(&matrix, text, call));
}

#define HEADER(type, fortran, shape) \
    "{'descr': '" type "', 'fortran_order': " fortran ", 'shape': " shape ", }"
#define SOUND HEADER("<f4", "False", "(2, 3)")

static void a_file_gives_its_values_and_its_shape(void **state) {
    (void)state;
    for (int raw = 0; raw < 2; raw++) {
        float values[6] = {0};
        abba_call call = {.buffers = {values}};
        assert_string_equal(raw ? read_matrix("a", NULL, sizeof six, " m=2", &call)
                                : read_matrix("a.npy", SOUND, sizeof six, "", &call),
                            "no fault");
        assert_int_equal(call.parameters[0], 2);
        assert_int_equal(call.parameters[1], 3);
        assert_true(inputs_fill(&matrix, &call, 1));
        assert_memory_equal(values, six, sizeof six);
    }
}

static void a_bad_file_is_named(void **state) {
    (void)state;
    static const struct {
        const char *name, *header;
        size_t bytes;
        const char *words, *fault;
    } mistakes[] = {
        {"a", NULL, 0, "", "/a is empty"},
        {"a", NULL, 23, "", "/a has 23 bytes"},
        {"a", NULL, 24, " m=4", "/a has 6 elements, but in this case 'a' has 8"},
        {"a", SOUND, 24, "", "/a is in NumPy's format"},
        {"a.npz", NULL, 24, "", "a.npz is an archive"},
        {"a.npy", NULL, 24, "", "a.npy is no .npy file"},
        {"a.npy", SOUND, 20, "", "a.npy has 20 bytes of data"},
        {"a.npy", SOUND, 24, " m=3 k=2", "a.npy has the shape for m=2, but the case has 3"},
        {"a.npy", "{}", 24, "", "a.npy has a .npy header that cannot be read"},
        {"a.npy", HEADER(">f4", "False", "(2, 3)"), 24, "", "a.npy holds values of type '>f4'"},
        {"a.npy", HEADER("<i4", "False", "(2, 3)"), 24, "", "a.npy holds values of type '<i4'"},
        {"a.npy", HEADER("<f4", "True", "(2, 3)"), 24, "", "a.npy is in Fortran order"},
    };
    abba_call call = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++)
        assert_contains(read_matrix(mistakes[i].name, mistakes[i].header, mistakes[i].bytes,
                                    mistakes[i].words, &call),
                        mistakes[i].fault);
    g_autofree char *text = g_strdup_printf("op a=\"%s\"", scratch_file("a.csv", "1.5,2.5\n"));
    assert_contains(fault_of(case_parse(&matrix, text, &call)), "a.csv is text");
    assert_contains(fault_of(case_parse(&matrix, "op a=\"absent\"", &call)), "cannot read absent");
}

static void a_file_outranks_a_default_but_is_not_guessed_from(void **state) {
    (void)state;
    abba_operator op = {"op",
                        .parameters = {{"n", .default_value = "9"},
                                       {"way", .choices = "Fast, exact", .default_value = "exact"}},
                        .buffers = {{"a", .type = ABBA_BOOL, .size = "n"}}};
    g_autofree char *text = g_strdup_printf("op a=\"%s\"", scratch_file("bools", "\1\1\2"));
    abba_call call = {.buffers = {(char[3]){0}}};
    assert_true(case_parse(&op, text, &call));
    assert_int_equal(call.parameters[0], 3);
    assert_int_equal(call.parameters[1], 1);
    assert_contains(fault_of(inputs_fill(&op, &call, 1)), "has 2 at element 2");
    op.buffers[0].size = "n / 8";
    assert_contains(fault_of(case_parse(&op, text, &call)), "fits both n=24 and n=25");
    op.parameters[0].multiple_of = 8;
    assert_true(case_parse(&op, text, &call));
}

static void every_number_takes_every_pattern(void **state) {
    (void)state;
    enum { COUNT = 4000, LOW = 20, HIGH = 100 };
    static double values[2 * COUNT];
    for (abba_type type = 0; type <= ABBA_C128; type++) {
        for (abba_pattern pattern = ABBA_UNIFORM; pattern <= ABBA_SPARSE; pattern++) {
            abba_operator op = {.buffers = {{"x", .type = type, .low = LOW, .high = HIGH}}};
            abba_call call = {
                .buffers = {values}, .layout.elements = {COUNT}, .patterns = {pattern}};
            assert_true(inputs_fill(&op, &call, 1));
            int64_t parts = COUNT * element_parts(op.buffers);
            double zeros = 0, middling = 0, falls = 0, distinct = 0, last = 0;
            bool seen[HIGH] = {false};
            for (int64_t i = 0; i < parts; i++) {
                double value = type_value(type, values, i);
                assert_true(value == 0 || (value >= LOW && value < HIGH));
                zeros += value == 0, middling += value >= 50 && value < 70, falls += value < last;
                distinct += !seen[(int)value];
                seen[(int)(last = value)] = true;
            }
            assert_close(zeros / (double)parts, pattern == ABBA_SPARSE ? 0.9 : 0, 0.02);
            assert_close(middling / (double)parts,
                         pattern == ABBA_NORMAL   ? 0.683
                         : pattern == ABBA_SPARSE ? 0.025
                                                  : 0.25,
                         0.03);
            assert_int_equal(falls == 0, pattern == ABBA_SORTED);
            assert_int_equal(distinct == 8, pattern == ABBA_FEW);
        }
    }
}

static bool passes(abba_buffer buffer, const void *value, const void *wanted) {
    abba_operator op = {.buffers = {buffer}};
    return stretch_mismatch(&(Stretch){&op, 0, 0, 1, value, wanted}) < 0;
}

static void tolerances_end_where_they_say(void **state) {
    (void)state;
    assert_false(passes((abba_buffer){.type = ABBA_U64}, &(uint64_t){UINT64_MAX - 1},
                        &(uint64_t){UINT64_MAX}));
    for (int off = 2; off <= 3; off++) {
        bool near = off == 2;
        const float eight = 8, pair[] = {3, 4};
        assert_int_equal(passes((abba_buffer){.absolute = 2}, &(float){8 + off}, &eight), near);
        assert_int_equal(passes((abba_buffer){.relative = 0.25}, &(float){8 + off}, &eight), near);
        assert_int_equal(passes((abba_buffer){.ulps = 2}, &(float){8 + ldexpf(off, -20)}, &eight),
                         near);
        assert_int_equal(
            passes((abba_buffer){.type = ABBA_C64, .relative = 0.5}, (float[]){3 + off, 4}, pair),
            near);
        for (abba_type type = ABBA_F16; type <= ABBA_BF16; type++)
            assert_int_equal(passes((abba_buffer){.type = type, .ulps = 2},
                                    &(uint16_t){0x4100 + off}, &(uint16_t){0x4100}),
                             near);
    }
}

static void the_error_of_a_wide_integer_is_exact(void **state) {
    (void)state;
    abba_operator op = {.buffers = {{.type = ABBA_I64, .absolute = 12}}};
    const int64_t pair[] = {INT64_MAX - 1003, INT64_MAX - 1000};
    OutputError error = stretch_error(&(Stretch){&op, 0, 0, 1, (char *)pair, (char *)(pair + 1)});
    assert_close(error.largest, 3, 0);
    assert_close(error.share, 0.25, 0);
}

static void a_case_cannot_put_zeros_outside_a_range(void **state) {
    (void)state;
    const abba_operator op = {
        "op", .buffers = {{"x", .low = 1, .high = 9, .size = "1"}, {"w", .high = 9, .size = "1"}}};
    abba_call call = {0};
    assert_contains(fault_of(case_parse(&op, "op x=sparse", &call)), "x cannot be sparse");
    assert_true(case_parse(&op, "op w=sparse", &call));
}

static void halves_convert_exactly_and_round_to_even(void **state) {
    (void)state;
    assert_close(abba_from_f16((abba_f16){1}), 0x1p-24, 0);
    assert_close(abba_from_f16((abba_f16){0xfbff}), -65504, 0);
    assert_int_equal(abba_to_f16(65520).bits, 0x7c00);
    assert_true(isnan(abba_from_f16(abba_to_f16(NAN))) && isnan(abba_from_bf16(abba_to_bf16(NAN))));
    for (uint16_t bits = 0; bits < 0x7bff; bits++) {
        float low = abba_from_f16((abba_f16){bits}), high = abba_from_f16((abba_f16){bits + 1});
        assert_int_equal(abba_to_f16(low).bits, bits);
        assert_int_equal(abba_to_f16((low + high) / 2).bits, bits + bits % 2);
        low = abba_from_bf16((abba_bf16){bits}), high = abba_from_bf16((abba_bf16){bits + 1});
        assert_int_equal(abba_to_bf16((low + high) / 2).bits, bits + bits % 2);
    }
}

int main(void) {
    exchange = &own_exchange;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_declaration_names_its_field),
        cmocka_unit_test(parameters_have_kinds_and_constraints),
        cmocka_unit_test(a_file_gives_its_values_and_its_shape),
        cmocka_unit_test(a_bad_file_is_named),
        cmocka_unit_test(a_file_outranks_a_default_but_is_not_guessed_from),
        cmocka_unit_test(every_number_takes_every_pattern),
        cmocka_unit_test(tolerances_end_where_they_say),
        cmocka_unit_test(the_error_of_a_wide_integer_is_exact),
        cmocka_unit_test(a_case_cannot_put_zeros_outside_a_range),
        cmocka_unit_test(halves_convert_exactly_and_round_to_even),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
