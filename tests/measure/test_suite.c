#include "support/records.h"
#include "support/test.h"

#include "measure/suite.h"

/* The names of the cases, or the error. */
static const char *parsed(const char *text) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Suite) suite = suite_parse(text, strlen(text), "s", &error);
    g_autoptr(GString) names = g_string_new(suite ? "" : error->message);
    for (guint i = 0; suite && i < suite->cases->len; i++)
        g_string_append_printf(names, "%s ", ((Case *)suite->cases->pdata[i])->name);
    return g_intern_string(names->str);
}

static void lists_expand_however_they_are_typed(void **state) {
    (void)state;
    const char *const forms[] = {
        "op a=1,2 b=x,y",
        "\xef\xbb\xbf# title\r\n\r\n  OP\tA = 1, 2   B=X ,y  # why\r\n",
        "\rop a=1;2\u00a0b=x;y\r",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        assert_string_equal(parsed(forms[i]), "op/a=1/b=x op/a=1/b=y op/a=2/b=x op/a=2/b=y ");
    assert_string_equal(parsed("op a=-3"), "op/a=-3/ ");
}

static void quotes_keep_a_value_as_it_is(void **state) {
    (void)state;
    assert_string_equal(parsed("OP a = \"X, y=%41 #1..2\" , \"\"\"é\"\"\",\"\" B=C # \"why"),
                        "op/a=\"X, y=%41 #1..2\"/b=c op/a=\"\"\"é\"\"\"/b=c op/a=\"\"/b=c ");
    assert_string_equal(parsed("op a=5\" alias=\"x b=%41\" # \""), "op/a=5\"/b=%41\" ");
}

static void ranges_expand_and_need_a_step(void **state) {
    (void)state;
    assert_string_equal(parsed("op n=64..300*2"), "op/n=64 op/n=128 op/n=256 ");
    assert_string_equal(parsed("op n=0, 1..7+3, 9..9+1"), "op/n=0 op/n=1 op/n=4 op/n=7 op/n=9 ");
    assert_string_equal(parsed("op n=-2..2+2"), "op/n=-2/ op/n=0 op/n=2 ");
    assert_string_equal(parsed("op n=4611686018427387904..9223372036854775807*2"),
                        "op/n=4611686018427387904 ");
    assert_string_equal(parsed("op choice=0..1"), "op/choice=0..1 ");
    assert_contains(parsed("op text=\"1..3+1\""), "1..3+1");
}

static void a_line_has_its_own_flags(void **state) {
    (void)state;
    const char text[] = "op a=1 --margin=5 --threads=1..2*2\nop --Margin 0.5% a=2\n"
                        "op margin=5 threads=3\n";
    assert_string_equal(parsed(text),
                        "op/a=1/threads=1 op/a=1/threads=2 op/a=2 op/margin=5/threads=3 ");
    g_autoptr(Suite) suite = suite_parse(text, strlen(text), "s", NULL);
    const Case expected[] = {{.text = "op a=1", .margin = 0.05, .threads = 1},
                             {.text = "op a=1", .margin = 0.05, .threads = 2},
                             {.text = "op a=2", .margin = 0.005},
                             {.text = "op margin=5 threads=3"}};
    for (guint i = 0; i < G_N_ELEMENTS(expected); i++) {
        const Case *item = suite->cases->pdata[i];
        assert_string_equal(item->text, expected[i].text);
        assert_close(item->margin, expected[i].margin, 0);
        assert_int_equal(item->threads, expected[i].threads);
    }
}

static void mistakes_name_their_line(void **state) {
    (void)state;
    const char *const mistakes[][2] = {
        {"\r\n\r\nop a", "s:3: expected key=value"},
        {"op a=1,,2", "s:1: the list a=1,,2 has an empty value"},
        {"op a=1,b=2", "s:1: expected key=value"},
        {"op a=1,000", "thousands separator"},
        {"op a=1 A=2", "s:1: a is given twice"},
        {"op a=1\nop a=2,1", "s:2: op/a=1 is already on line 1"},
        {"op a=1,2 alias=x", "an alias names one case"},
        {"op a=\"x", "s:1: \"x has no closing quote"},
        {"op a=\"x\"y\"", "text follows the closing quote of \"x\""},
        {"op a=\"\t\"", "control character"},
        {"op a=1..9*1", "s:1: a=1..9*1: a range's factor"},
        {"op a=1..9*1.5", "a range's factor"},
        {"op a=1..9+0", "a range's step"},
        {"op a=9..1+1", "goes upwards"},
        {"op a=0..9*2", "starts at 1"},
        {"op a=1..99999999999999999999+1", "64 bits"},
        {"op a=1..999999999999+1", "at most 10000"},
        {"op a=1..2+1 alias=x", "an alias names one case"},
        {"op --threads=1,2 alias=x", "an alias names one case"},
        {"op --margin=2,5", "s:1: --margin takes a percentage"},
        {"op --margin", "--margin takes a percentage"},
        {"op --margin=1 --margin=2", "--margin is given twice"},
        {"op --threads=0", "--threads takes whole numbers"},
        {"op --threads=", "--threads takes whole numbers"},
        {"op --cold", "a line takes --margin and --threads, not --cold"},
        {"--margin 5", "starts with an operator"},
        {"a=1", "starts with an operator"},
        {"budget=soon", "s:1: budget takes"},
        {"op \xff", "UTF-8"},
        {"# nothing\n", "no cases"},
        {"op a=1,2,3,4,5,6,7 b=1,2,3,4,5,6,7 c=1,2,3,4,5,6,7 d=1,2,3,4,5,6,7 e=1,2,3,4,5",
         "at most 10000"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++)
        assert_contains(parsed(mistakes[i][0]), mistakes[i][1]);
}

static void a_filter_matches_names_and_aliases(void **state) {
    (void)state;
    const char text[] = "budget = 7\nop a=1 alias=BM_One\nop a=2\n";
    g_autoptr(Suite) suite = suite_parse(text, strlen(text), "dir/my.suite", NULL);
    g_autoptr(GPtrArray) by_alias = suite_select(suite, only("BM_O*"), NULL);
    assert_string_equal(suite->name, "my");
    assert_close(suite->budget, 7, 0);
    assert_int_equal(by_alias->len, 1);
    assert_null(suite_select(suite, only("op"), NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_expand_however_they_are_typed),
        cmocka_unit_test(quotes_keep_a_value_as_it_is),
        cmocka_unit_test(ranges_expand_and_need_a_step),
        cmocka_unit_test(a_line_has_its_own_flags),
        cmocka_unit_test(mistakes_name_their_line),
        cmocka_unit_test(a_filter_matches_names_and_aliases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
