#include "report/ranking.h"

#include "report/comparison/comparison.h"
#include "report/write/notes.h"
#include "report/write/phrases.h"

#include <math.h>

enum { NAME_COLUMNS = 44, MOST_REASONS = 16 };
/* An interval whose ends are further apart than this factor says nothing. */
enum { WIDEST_SHOWN = 100 };

static const char *name_of(const Ranking *ranking, const Entrant *entrant) {
    return ranking->candidates[entrant->candidate].name;
}

/* Names those that no case shows to be slower than another. */
static char *phrase_finding(const Ranking *ranking) {
    if (!ranking->pairs->comparable)
        return g_strdup(phrase_agreement(ranking->pairs));
    if (!ranking->decided)
        return g_strdup("No case has a best candidate");
    g_autoptr(GString) sure = g_string_new(NULL), open = g_string_new(NULL);
    for (int i = 0; i < ranking->count; i++) {
        const guint *places = ranking->candidates[i].places;
        GString *names = places[PLACE_UNDECIDED] ? open : sure;
        if (places[PLACE_BEST] + places[PLACE_TIED] + places[PLACE_UNDECIDED] == ranking->decided &&
            !places[PLACE_FAILED])
            g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                                   ranking->candidates[i].name);
    }
    const char *scope = ranking->decided < ranking->cases->len ? " in every case that has a best"
                        : ranking->decided > 1                 ? " in every case"
                                                               : "";
    return g_strdup_printf("Best or tied%s: %s%s%s", scope, sure->len ? sure->str : "none",
                           open->len ? "; too few rounds to rule out: " : "", open->str);
}

static void add_cases(Document *document, const Ranking *ranking) {
    static const Column columns[] = {
        {"case", COLUMN_NAME},
        {"candidate", COLUMN_NAME},
        {"time", COLUMN_NUMBER},
        {"behind", COLUMN_NUMBER},
        {"corrected interval", COLUMN_NUMBER},
        {"rounds", COLUMN_NUMBER},
        {"place", COLUMN_WORDS},
        {"throughput", COLUMN_NUMBER},
        {"largest error", COLUMN_NUMBER},
        {"note", COLUMN_WORDS},
    };
    g_autoptr(Table) table = table_new(columns, G_N_ELEMENTS(columns));
    glong width = document->markdown ? 4 * NAME_COLUMNS : NAME_COLUMNS;
    g_auto(ShortNames) names =
        shorten_items(ranking->cases, offsetof(RankedCase, name), width, width);
    for (guint i = 0; i < ranking->cases->len; i++) {
        const RankedCase *item = ranking->cases->pdata[i];
        for (int k = 0; k < ranking->count; k++) {
            const Entrant *entrant = &item->entrants[k];
            guint rounds = entrant->summary.samples;
            bool own = !k && item->margin != ranking->pairs->margin;
            TABLE_ADD(table, k ? NULL : names.names->pdata[i], name_of(ranking, entrant),
                      format_time(entrant->summary.median_ns).text,
                      format_change(entrant->place == PLACE_BEST ? NAN : entrant->ratio).text,
                      entrant->high < WIDEST_SHOWN * entrant->low
                          ? format_interval(entrant->low, entrant->high).text
                          : NULL,
                      rounds ? format_text("%u", rounds).text : NULL,
                      own ? format_text("%s (margin %g%%)", place_name(entrant->place),
                                        100 * item->margin)
                                .text
                          : place_name(entrant->place),
                      phrase_throughput(&entrant->summary).text,
                      format_error(entrant->summary.error).text,
                      note_medians(item->entrants[0].summary.median_ns, entrant->summary.median_ns,
                                   entrant->ratio, item->margin, true)
                          .text);
        }
    }
    document_table(document, table);
    if (names.legend)
        document_item(document, "names", names.legend, NULL);
}

static void add_candidates(Document *document, const Ranking *ranking) {
    static const Column columns[] = {
        {"candidate", COLUMN_NAME},
        {"best", COLUMN_NUMBER},
        {"tied", COLUMN_NUMBER},
        {"undecided", COLUMN_NUMBER},
        {"slower", COLUMN_NUMBER},
        {"unranked", COLUMN_NUMBER},
        {"skipped", COLUMN_NUMBER},
        {"failed", COLUMN_NUMBER},
        {"behind, geometric mean", COLUMN_NUMBER},
    };
    g_autoptr(Table) table = table_new(columns, G_N_ELEMENTS(columns));
    for (int i = 0; ranking->cases->len > 1 && i < ranking->count; i++) {
        const Candidate *candidate = &ranking->candidates[i];
        Text counts[PLACE_COUNT], mean = phrase_mean(candidate->geometric_mean, candidate->mean_low,
                                                     candidate->mean_high);
        if (candidate->places[PLACE_BEST] == ranking->decided)
            mean = format_change(candidate->geometric_mean);
        const char *cells[G_N_ELEMENTS(columns)] = {candidate->name, [1 + PLACE_COUNT] = mean.text};
        for (Place place = 0; place < PLACE_COUNT; place++) {
            counts[place] = format_text("%u", candidate->places[place]);
            cells[1 + place] = candidate->places[place] ? counts[place].text : NULL;
        }
        table_add_row(table, cells);
    }
    document_table(document, table);
}

/* Failures come first, and are all listed. */
static void list_reasons(Document *document, const Ranking *ranking) {
    guint others = 0;
    for (int place = PLACE_FAILED; place > PLACE_BEST; place--) {
        for (guint i = 0; i < ranking->cases->len * ranking->count; i++) {
            const RankedCase *item = ranking->cases->pdata[i / ranking->count];
            const Entrant *entrant = &item->entrants[i % ranking->count];
            if ((int)entrant->place != place || !entrant->reason ||
                (place != PLACE_FAILED && ++others > MOST_REASONS))
                continue;
            g_autofree char *text =
                g_strconcat(name_of(ranking, entrant), ": ", entrant->reason, NULL);
            document_item(document, place_name(place), item->name, text);
        }
    }
    if (others > MOST_REASONS)
        document_item(
            document, NULL, NULL,
            format_text("… and %u more reasons, which the JSON report has", others - MOST_REASONS)
                .text);
}

void ranking_document(Document *document, const void *subject) {
    const Ranking *ranking = subject;
    const Comparison *pairs = ranking->pairs;
    g_autofree char *finding = phrase_finding(ranking);
    if (document->markdown)
        document_heading(document, finding);
    list_setup(document, pairs->before, pairs->after);
    if (!pairs->comparable)
        add_configurations(document, pairs);
    add_cases(document, ranking);
    add_candidates(document, ranking);
    list_reasons(document, ranking);
    list_warnings(document, ranking->warnings);
    document_paragraph(document,
                       "Paired, margin %g%%. Those that cannot be told from the best are tied, if "
                       "shown to be the same, or else undecided. Places and intervals are "
                       "corrected for all %s of candidates, and so for having chosen the best. "
                       "Times are medians; how far one is behind is measured within rounds.",
                       100 * pairs->margin, format_count(pair_count(ranking->count), "pair").text);
    document_paragraph(document, "%s.", finding);
}

static void put_case(json_object *object, const Ranking *ranking, const RankedCase *item) {
    const Entrant *first = &item->entrants[0];
    json_put_string(object, "name", item->name);
    json_put_number(object, "margin", item->margin);
    json_put_string(object, "best", first->place == PLACE_BEST ? name_of(ranking, first) : NULL);
    json_object *entrants = json_put_array(object, "candidates");
    for (const Entrant *entrant = first; entrant < first + ranking->count; entrant++) {
        json_object *member = json_append_object(entrants);
        json_put_string(member, "name", name_of(ranking, entrant));
        json_put_string(member, "place", place_name(entrant->place));
        json_put_string(member, "reason", entrant->reason);
        json_put_number(member, "ratio", entrant->ratio);
        json_put_number(member, "corrected_low", entrant->low);
        json_put_number(member, "corrected_high", entrant->high);
        json_put_summary(member, &entrant->summary);
    }
}

void ranking_json(json_object *root, const void *subject) {
    const Ranking *ranking = subject;
    json_put_number(root, "margin", ranking->pairs->margin);
    json_put_warnings(root, ranking->warnings);
    json_object *candidates = json_put_array(root, "candidates");
    for (int i = 0; i < ranking->count; i++) {
        json_object *object = json_append_object(candidates);
        json_put_string(object, "name", ranking->candidates[i].name);
        for (Place place = 0; place < PLACE_COUNT; place++)
            json_put_number(object, place_name(place), ranking->candidates[i].places[place]);
        json_put_number(object, "geometric_mean", ranking->candidates[i].geometric_mean);
        json_put_number(object, "geometric_mean_low", ranking->candidates[i].mean_low);
        json_put_number(object, "geometric_mean_high", ranking->candidates[i].mean_high);
    }
    json_object *results = json_put_array(root, "results");
    for (guint i = 0; i < ranking->cases->len; i++)
        put_case(json_append_object(results), ranking, ranking->cases->pdata[i]);
}
