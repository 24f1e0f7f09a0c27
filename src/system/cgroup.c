#include "system/cgroup.h"

#include <glib.h>
#include <math.h>

/* The number after `label` in the file; NAN if there is none, as for "max" and -1. */
static double read_number(const char *directory, const char *name, const char *label) {
    g_autofree char *path = g_build_filename(directory, name, NULL);
    g_autofree char *text = NULL;
    const char *found = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, label) : NULL;
    if (!found || !g_ascii_isdigit(found[strlen(label)]))
        return NAN;
    return g_ascii_strtod(found + strlen(label), NULL);
}

/* fmin and fmax pass over the NAN of a file that this version of control groups lacks. */
static void tighten(CgroupLimits *limits, const char *group) {
    double quota =
        fmax(read_number(group, "cpu.max", ""), read_number(group, "cpu.cfs_quota_us", ""));
    double period =
        fmax(read_number(group, "cpu.max", " "), read_number(group, "cpu.cfs_period_us", ""));
    double limit =
        fmax(read_number(group, "memory.max", ""), read_number(group, "memory.limit_in_bytes", ""));
    double used = fmax(read_number(group, "memory.current", ""),
                       read_number(group, "memory.usage_in_bytes", ""));
    double droppable = fmax(read_number(group, "memory.stat", "\ninactive_file "),
                            read_number(group, "memory.stat", "\ntotal_inactive_file "));
    limits->cpus = fmin(limits->cpus, quota / period);
    limits->free_bytes = fmin(limits->free_bytes, limit - fmax(used - fmax(droppable, 0), 0));
}

CgroupLimits cgroup_limits(const char *membership, const char *mount) {
    CgroupLimits limits = {INFINITY, INFINITY};
    g_autofree char *text = NULL;
    if (!g_file_get_contents(membership, &text, NULL, NULL))
        return limits;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        if (g_strv_length(fields) < 3)
            continue;
        for (char *slash = strchr(fields[2], '\0'); slash; slash = strrchr(fields[2], '/')) {
            *slash = '\0';
            g_autofree char *group = g_build_filename(mount, fields[1], fields[2], NULL);
            tighten(&limits, group);
        }
    }
    return limits;
}
