#include "measure/explain/symbols.h"

#include "measure/explain/binary.h"
#include "system/process.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define OPENMP_FILES "^lib(g|i)?omp5?[.-]"
#define RUNTIME_FILES                                                                       \
    OPENMP_FILES "|^(lib(c|m|mvec|pthread|stdc\\+\\+|c\\+\\+(abi)?|gcc_s|atomic|(a|ub)san|" \
                 "benchmark(_main)?)\\.so|ld-linux|linux-vdso|abba-(sampler|turns))"
/* These are compiled into the user's own files. */
#define RUNTIME_NAMES "^(std::|__gnu_cxx::|benchmark::|_start$)"
/* What compilers and linkers add to the name of a copy or of a part. */
#define SUFFIXES \
    "(\\.(constprop|isra|part|cold|lto_priv|llvm|_omp_fn|localalias|__uniq)(\\.\\d+)?)+$|@.*"
#define NOISE "\\(anonymous namespace\\)::|\\[abi:\\w+\\]|::h[0-9a-f]{16}$|^(__GI_)?__libc_"

struct Object {
    const char *label, *path;
    bool runtime, openmp, program;
    int file;
    Binary *binary;
    GHashTable *sites; /* by address */
};

struct Symbols {
    GHashTable *objects; /* by what tells their content apart */
    GPtrArray *untidy;   /* of Site */
};

static void site_free(Site *site) {
    g_array_unref(site->frames);
    g_free(site);
}

static void object_free(Object *object) {
    g_hash_table_unref(object->sites);
    binary_free(object->binary);
    if (object->file >= 0)
        close(object->file);
    g_free(object);
}

Symbols *symbols_new(void) {
    Symbols symbols = {
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)object_free),
        g_ptr_array_new()};
    return g_memdup2(&symbols, sizeof symbols);
}

void symbols_free(Symbols *symbols) {
    g_hash_table_unref(symbols->objects);
    g_ptr_array_unref(symbols->untidy);
    g_free(symbols);
}

/* Each worker makes its own copy of a module, in memory. */
static char *identity_of(int file, const char *path, bool *is_copy) {
    struct stat facts;
    if (file < 0 || fstat(file, &facts) != 0)
        return g_strdup(path);
    *is_copy = !facts.st_nlink;
    g_autoptr(GMappedFile) copy = *is_copy ? g_mapped_file_new_from_fd(file, FALSE, NULL) : NULL;
    if (copy)
        return g_compute_checksum_for_data(G_CHECKSUM_MD5,
                                           (const guchar *)g_mapped_file_get_contents(copy),
                                           g_mapped_file_get_length(copy));
    return g_strdup_printf("%ju %ju %jd %ld", (uintmax_t)facts.st_dev, (uintmax_t)facts.st_ino,
                           (intmax_t)facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec);
}

static bool matches(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

/* The sides' libraries seldom have one version. */
Object *symbols_open(Symbols *symbols, const char *path, bool is_program) {
    int file = *path == '/' ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    bool is_copy = false;
    g_autofree char *identity = identity_of(file, path, &is_copy);
    Object *object = g_hash_table_lookup(symbols->objects, identity);
    if (object) {
        if (file >= 0)
            close(file);
        return object;
    }
    g_autofree char *real = realpath(path, NULL), *base = g_path_get_basename(real ?: path),
                    *held = g_strdup_printf("/proc/%d/fd/%d", getpid(), file);
    char *version = strstr(base, ".so.");
    if (version)
        version[strlen(".so")] = '\0';
    object = g_new(Object, 1);
    *object = (Object){
        g_intern_string(is_copy && !is_program ? "the module" : base),
        file < 0 ? NULL : g_intern_string(held),
        !is_program && matches(RUNTIME_FILES, base),
        matches(OPENMP_FILES, base),
        is_program,
        file,
        file < 0 ? NULL : binary_open(file, real ?: held),
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)site_free)};
    g_hash_table_insert(symbols->objects, g_steal_pointer(&identity), object);
    return object;
}

const Site *symbols_site(Symbols *symbols, Object *object, guint64 address) {
    Site *site = g_hash_table_lookup(object->sites, &address);
    if (site)
        return site;
    site = g_new(Site, 1);
    *site = (Site){object->label,
                   object->path,
                   address,
                   .openmp = object->openmp,
                   .program = object->program,
                   .frames = g_array_new(FALSE, TRUE, sizeof(Frame))};
    if (object->binary)
        binary_describe(object->binary, site, !object->runtime);
    else
        g_array_set_size(site->frames, 1);
    Frame *outermost = &g_array_index(site->frames, Frame, site->frames->len - 1);
    outermost->runtime |= object->runtime;
    g_autofree char *unnamed =
        g_strdup_printf(object->runtime ? "[%s]" : UNNAMED_CODE, object->label);
    outermost->function = outermost->function ?: g_intern_string(unnamed);
    g_hash_table_insert(object->sites, &site->address, site);
    g_ptr_array_add(symbols->untidy, site);
    return site;
}

const Site *symbols_placeholder(Symbols *symbols, const char *name) {
    const Site *site = symbols_site(symbols, symbols_open(symbols, name, false), 0);
    g_array_index(site->frames, Frame, 0).function = g_intern_string(name);
    return site;
}

static char *without(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    return g_regex_replace_literal(regex, text, -1, 0, "", 0, NULL);
}

/* Overloads lose their parameters, so that a function whose signature changed is still itself.
 * Without binutils the names stay mangled. */
static char **tidy_names(const char *lines) {
    g_autofree char *bare = without(SUFFIXES, lines);
    g_autofree char *plain = tool_output(
        (Launch){.argv = (const char *[]){"c++filt", "--no-params", NULL}, .input = bare}, NULL);
    g_autofree char *tidy = without(NOISE, plain ?: bare);
    return g_strsplit(tidy, "\n", -1);
}

void symbols_tidy(Symbols *symbols) {
    g_autoptr(GPtrArray) frames = g_ptr_array_new();
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = 0; i < symbols->untidy->len; i++) {
        const Site *site = symbols->untidy->pdata[i];
        for (guint k = 0; k < site->frames->len; k++) {
            Frame *frame = &g_array_index(site->frames, Frame, k);
            g_ptr_array_add(frames, frame);
            g_string_append_len(lines, frame->function, (gssize)strcspn(frame->function, "\n"));
            g_string_append_c(lines, '\n');
        }
    }
    g_ptr_array_set_size(symbols->untidy, 0);
    g_auto(GStrv) names = tidy_names(lines->str);
    g_autoptr(GRegex) runtime = g_regex_new(RUNTIME_NAMES, G_REGEX_RAW, 0, NULL);
    for (guint i = 0; i < frames->len && names[i]; i++) {
        Frame *frame = frames->pdata[i];
        frame->function = *names[i] ? g_intern_string(names[i]) : frame->function;
        frame->runtime |= g_regex_match(runtime, frame->function, 0, NULL);
    }
}
