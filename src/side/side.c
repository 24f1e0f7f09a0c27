#include "side/side.h"

#include "log/log.h"
#include "side/build_conf.h"
#include "side/libraries.h"
#include "side/variables.h"
#include "source/project.h"
#include "system/name_set.h"
#include "system/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static bool matches(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);
}

/* A version's name reaches make's command line, so it is held to these characters. */
static bool is_name(const char *text) {
    return matches("^[A-Za-z0-9_][A-Za-z0-9_.+-]{0,62}$", text);
}

static bool is_file(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static bool is_module(const char *path) {
    char magic[4] = "";
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    bool whole = fread(magic, sizeof magic, 1, file) == 1;
    fclose(file);
    return whole && memcmp(magic, "\177ELF", sizeof magic) == 0;
}

static void split_side(LiveSide *subject, const char *side) {
    const char *at = strrchr(side, '@');
    bool has_version = at && is_name(at + 1) && !is_file(side);
    subject->source = has_version ? g_strndup(side, at - side) : g_strdup(side);
    subject->version = g_strdup(has_version ? at + 1 : "");
}

static bool read_stored(LiveSide *subject, GError **error) {
    subject->stored = log_read(subject->source, error);
    if (!subject->stored)
        return false;
    const Side *side = stored_side(subject->stored);
    if (!trees_from_side(side, &subject->trees))
        return fail_as(error, ERROR_UNNAMED_SOURCE,
                       "%s names no git trees, so it cannot be replayed", subject->source);
    const char *version = side_get(side, "version");
    if (!version || *subject->version)
        return true;
    g_free(subject->version);
    subject->version = g_strdup(version);
    return is_name(version) ||
           fail(error, "%s: '%s' is no version's name", subject->source, version);
}

static bool name_trees(LiveSide *subject, const char *root, GError **error) {
    return is_file(subject->source)
               ? read_stored(subject, error)
               : trees_of_revision(root, subject->source, &subject->trees, error);
}

static bool build_own_project(LiveSide *subject, const SideRequest *request, GError **error) {
    Trees current;
    BuildRequest wanted = {request->root, request->home,
                           *subject->source ? &subject->trees : &current, request->variables,
                           request->separate};
    bool built = *subject->source || trees_of_working_tree(request->root, &current, error);
    for (int i = 0; built && i < subject->target_count; i++)
        built = build_by_conf(&subject->targets[i].build, &wanted, error);
    return built;
}

static bool build_kernels(LiveSide *subject, const SideRequest *request, GError **error) {
    g_autofree char *directory = *subject->source
                                     ? store_snapshot(request->root, &subject->trees, error)
                                     : g_strdup(request->root);
    bool built = directory && variables_check(directory, request->variables, error);
    g_auto(GStrv) variables = g_strdupv(request->variables);
    if (request->separate)
        variables = g_environ_setenv(variables, "COPY", "1", TRUE);
    for (int i = 0; built && i < subject->target_count; i++) {
        Target *target = &subject->targets[i];
        built = (project_builds_in_place(directory) ? build_tree : build_installed)(
            &target->build, directory, subject->version, target->device, variables, error);
    }
    return built;
}

static bool build_one_file(LiveSide *subject, const SideRequest *request, GError **error) {
    bool built = true;
    for (int i = 0; built && i < subject->target_count; i++)
        built = build_file(&subject->targets[i].build, subject->source, request->root,
                           request->home, request->variables, error);
    return built;
}

static bool build_targets(LiveSide *subject, const SideRequest *request, GError **error) {
    const char *source = subject->source;
    subject->prebuilt = is_module(source);
    for (int i = 0; subject->prebuilt && i < subject->target_count; i++)
        g_ptr_array_add(subject->targets[i].build.modules, g_canonicalize_filename(source, NULL));
    if (subject->prebuilt)
        return !*subject->variables ||
               fail(error, "%s is already built, so %s cannot apply", source, subject->variables);
    bool is_code = is_file(source) && matches("\\.(c|C|cc|cpp|cxx|c\\+\\+)$", source);
    if (*source && !is_code && !name_trees(subject, request->root, error))
        return false;
    const char *name = *source ? source : "the working tree";
    progress("building %s", name);
    bool built = is_code ? build_one_file(subject, request, error)
                 : project_kind(request->root) == PROJECT_OWN
                     ? build_own_project(subject, request, error)
                     : build_kernels(subject, request, error);
    progress_clear();
    if (!built)
        g_prefix_error(error, "%s %s: ", subject->stored ? "cannot replay" : "building", name);
    return built;
}

/* Every round loads the modules anew, and `make` may replace them at any time. */
static bool hold_modules(Target *target, GError **error) {
    for (guint i = 0; i < target->build.modules->len; i++) {
        char *path = target->job_side.modules[i];
        int file = open(path, O_RDONLY | O_CLOEXEC);
        if (file < 0)
            return fail(error, "cannot open %s: %s", path, g_strerror(errno));
        target->held[target->held_count++] = file;
        g_snprintf(path, PATH_SIZE, "/proc/%d/fd/%d", getpid(), file);
    }
    return true;
}

static bool load_target(Target *target, const LiveSide *subject, const SideRequest *request,
                        GError **error) {
    JobSide *side = &target->job_side;
    const GPtrArray *modules = target->build.modules;
    if (modules->len > SIDE_MAX_MODULES)
        return fail(error, "a side loads at most %d modules", SIDE_MAX_MODULES);
    for (guint i = 0; i < modules->len; i++)
        g_strlcpy(side->modules[i], modules->pdata[i], PATH_SIZE);
    g_strlcpy(side->version, subject->version, NAME_SIZE);
    g_strlcpy(side->isa, request->isa ? request->isa : "", NAME_SIZE);
    side->threads = request->threads;
    if (!libraries_list(&target->build, side, error))
        return false;
    target->catalog = catalog_load(side, target->device, error);
    if (!target->catalog || !hold_modules(target, error))
        return false;
    if (target->catalog->llvm_openmp)
        g_strlcpy(side->llvm_openmp, target->catalog->llvm_openmp, PATH_SIZE);
    if (!request->isa || names_have(target->catalog->isas, request->isa))
        return true;
    g_autofree char *known = names_join(target->catalog->isas);
    return fail(error, "unknown instruction set '%s'; known: %s", request->isa, known);
}

static bool check_version(const LiveSide *subject, GError **error) {
    g_autoptr(GPtrArray) names = names_new();
    for (int t = 0; t < subject->target_count; t++) {
        const Target *target = &subject->targets[t];
        for (guint i = 0; i < target->catalog->versions->len; i++)
            names_add(names, g_array_index(target->catalog->versions, CatalogVersion, i).name);
        for (guint i = 0; i < target->build.optional->len; i++)
            names_add(names, target->build.optional->pdata[i]);
    }
    if (!*subject->version || names_have(names, subject->version))
        return true;
    g_autofree char *known = names_join(names);
    return fail(error, "unknown version '%s'; known: %s", subject->version, known);
}

static bool add_targets(LiveSide *subject, const char *devices, GError **error) {
    g_auto(GStrv) names = g_strsplit(devices ? devices : "cpu", ",", -1);
    if (devices && !matches("^(cpu|gpu|cpu,gpu|gpu,cpu)$", devices))
        return fail(error, "unknown device '%s'; known: cpu, gpu, and cpu,gpu for both", devices);
    for (char **name = names; *name; name++) {
        Target *target = &subject->targets[subject->target_count++];
        target->device = g_strdup(*name);
        build_init(&target->build);
    }
    return true;
}

static bool check_variables(char **variables, GError **error) {
    for (char **variable = variables; variable && *variable; variable++)
        if (!matches("^[A-Za-z_][A-Za-z0-9_]*=", *variable))
            return fail(error, "a build variable is NAME=value, not '%s'", *variable);
    return true;
}

static bool make_ready(LiveSide *subject, const SideRequest *request, GError **error) {
    split_side(subject, request->side ? request->side : "");
    subject->variables = request->variables ? g_strjoinv(" ", request->variables) : g_strdup("");
    if (!check_variables(request->variables, error) ||
        !add_targets(subject, request->devices, error) || !build_targets(subject, request, error))
        return false;
    for (int i = 0; i < subject->target_count; i++)
        if (!load_target(&subject->targets[i], subject, request, error))
            return false;
    return check_version(subject, error);
}

LiveSide *live_side_open(const SideRequest *request, GError **error) {
    LiveSide *subject = g_new0(LiveSide, 1);
    int lock = project_hold(request->root, "build", error);
    bool ready = lock >= 0 && make_ready(subject, request, error);
    if (lock >= 0)
        close(lock);
    if (ready)
        return subject;
    live_side_free(subject);
    return NULL;
}

void live_side_free(LiveSide *subject) {
    if (!subject)
        return;
    for (int i = 0; i < subject->target_count; i++) {
        g_free(subject->targets[i].device);
        build_clear(&subject->targets[i].build);
        catalog_free(subject->targets[i].catalog);
        for (guint module = 0; module < subject->targets[i].held_count; module++)
            close(subject->targets[i].held[module]);
    }
    g_free(subject->source);
    g_free(subject->version);
    g_free(subject->variables);
    record_free(subject->stored);
    g_free(subject);
}

const char *target_absent(const Target *target) {
    return target->build.absent ? target->build.absent : target->catalog->absent;
}

void live_side_describe(const LiveSide *subject, Side *side) {
    const Target *first = &subject->targets[0];
    const GPtrArray *here = first->catalog->isas_here;
    g_autofree char *threads = g_strdup_printf("%d", first->job_side.threads);
    g_autofree char *devices =
        g_strjoin(",", first->device, subject->targets[1].device, (char *)NULL);
    side_set(side, "source", *subject->source ? subject->source : "working tree");
    if (*subject->version)
        side_set(side, "version", subject->version);
    if (*subject->variables)
        side_set(side, "variables", subject->variables);
    trees_to_side(&subject->trees, side);
    side_set(side, "device", devices);
    side_set(side, "threads", threads);
    side_set(side, "isa", *first->job_side.isa ? first->job_side.isa : here->pdata[here->len - 1]);
    /* The module with the operators speaks first, and a peer's only adds to that. */
    for (int t = 0; t < subject->target_count; t++) {
        const GArray *facts = subject->targets[t].catalog->facts;
        for (guint i = 0; i < facts->len; i++) {
            const Setting *fact = &g_array_index(facts, Setting, i);
            if (!side_get(side, fact->key))
                side_set(side, fact->key, fact->value);
        }
    }
}
