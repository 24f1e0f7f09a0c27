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
        cmocka_unit_test(mistakes_name_their_line),
        cmocka_unit_test(a_filter_matches_names_and_aliases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
