#include "measure/shard.h"

#include "measure/runners/module.h"

/* Cases are dealt like cards, each deal starting one shard later. A plain deal would give one
 * shard every large size of a suite that alternates between small and large. */
static guint owner_of(guint index, guint count) {
    return (index + index / count) % count + 1;
}

bool shard_takes(const Plan *plan, guint index) {
    return !plan->shard.count || owner_of(index, plan->shard.count) == plan->shard.index;
}

/* Names the source by its content, since `main` or the working tree may be other code on another
 * machine or an hour later. A module that abba built would not do: it holds its machine's paths. */
static char *code_of(const LiveSide *subject, const char *root) {
    Trees trees = subject->trees;
    if (!*subject->source && !trees_of_head(root, &trees, NULL))
        trees_of_working_tree(root, &trees, NULL);
    if (*trees.ids[0])
        return trees_key(&trees);
    g_autoptr(GMappedFile) file = g_mapped_file_new(subject->source, FALSE, NULL);
    if (!file)
        return g_strdup(*subject->source ? subject->source : "working tree");
    g_autoptr(GBytes) content = g_mapped_file_get_bytes(file);
    return g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, content);
}

void shard_describe(const Plan *plan, const LiveSide *const *subjects, Record *record) {
    Shard shard = plan->shard;
    if (!shard.count)
        return;
    g_autofree char *text = g_strdup_printf("%u/%u", shard.index, shard.count);
    for (guint s = 0; s < record->sides->len; s++) {
        g_autofree char *code = code_of(subjects[s], plan->root);
        side_set(record_side(record, s), "shard", text);
        side_set(record_side(record, s), "code", code);
    }
    for (int t = 0; t < subjects[0]->target_count; t++) {
        for (guint i = 0; i < plan->cases->len; i++) {
            g_autofree char *name = entry_name(plan->cases->pdata[i], &subjects[0]->targets[t]);
            record_place(record, name, owner_of(i, shard.count));
        }
    }
}
