#include "measure/explain/binary.h"

#ifdef HAVE_LIBDW

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>

struct Binary {
    Dwfl *session;
    Dwfl_Module *module;
    Dwarf_Die *unit;       /* the last that held an address */
    GHashTable *functions; /* from a unit to an array of Dwarf_Die: its functions that have code */
};

bool binary_check_support(GError **error) {
    (void)error;
    /* libdw and objdump would ask those servers about every file that lacks its information. */
    g_unsetenv("DEBUGINFOD_URLS");
    return true;
}

Binary *binary_open(int descriptor, const char *path) {
    static const Dwfl_Callbacks callbacks = {.find_elf = dwfl_build_id_find_elf,
                                             .find_debuginfo = dwfl_standard_find_debuginfo};
    Dwfl *session = dwfl_begin(&callbacks);
    Dwfl_Module *module =
        dwfl_report_elf(session, path, path, fcntl(descriptor, F_DUPFD_CLOEXEC, 0), 0, true);
    if (!module || dwfl_report_end(session, NULL, NULL) != 0) {
        dwfl_end(session);
        return NULL;
    }
    Binary binary = {session, module, NULL,
                     g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
    return g_memdup2(&binary, sizeof binary);
}

void binary_free(Binary *binary) {
    if (!binary)
        return;
    g_hash_table_unref(binary->functions);
    dwfl_end(binary->session);
    g_free(binary);
}

/* libdw's own search needs .debug_aranges, which clang does not write. */
static Dwarf_Die *unit_at(Binary *binary, Dwarf_Addr address) {
    Dwarf_Addr bias;
    if (binary->unit && dwarf_haspc(binary->unit, address) == 1)
        return binary->unit;
    for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(binary->module, unit, &bias));)
        if (dwarf_haspc(unit, address) == 1)
            return binary->unit = unit;
    return NULL;
}

static int add_function(Dwarf_Die *function, void *functions) {
    if (dwarf_hasattr(function, DW_AT_low_pc) || dwarf_hasattr(function, DW_AT_ranges))
        g_array_append_val(functions, *function);
    return DWARF_CB_OK;
}

/* dwarf_getscopes misses a function that is nested in another, as OpenMP's bodies are. */
static Dwarf_Die *function_at(Binary *binary, Dwarf_Die *unit, Dwarf_Addr address) {
    GArray *functions = g_hash_table_lookup(binary->functions, unit);
    if (!functions) {
        functions = g_array_new(FALSE, FALSE, sizeof(Dwarf_Die));
        dwarf_getfuncs(unit, add_function, functions, 0);
        g_hash_table_insert(binary->functions, unit, functions);
    }
    for (guint i = 0; i < functions->len; i++)
        if (dwarf_haspc(&g_array_index(functions, Dwarf_Die, i), address) == 1)
            return &g_array_index(functions, Dwarf_Die, i);
    return NULL;
}

static Dwarf_Word number_of(Dwarf_Die *entry, unsigned attribute) {
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(entry, attribute, &(Dwarf_Attribute){0}), &number);
    return number;
}

static void place(Frame *frame, const char *file, int line) {
    if (!file)
        return;
    g_autofree char *base = g_path_get_basename(file),
                    *text = g_strdup_printf(line ? "%s:%d" : "%s", base, line),
                    *whole = g_canonicalize_filename(file, "/");
    frame->line = g_intern_string(text);
    frame->runtime = g_str_has_prefix(whole, "/usr/lib/") ||
                     g_regex_match_simple("/include/(c\\+\\+/|([^/]+-gnu/)?bits/)", whole, 0, 0);
}

/* Places the caller at the call, and gives the frame of what was inlined there. */
static Frame enter_inlined(Dwarf_Die *unit, Dwarf_Die *call, Frame *caller) {
    Dwarf_Files *files = NULL;
    dwarf_getsrcfiles(unit, &files, NULL);
    place(caller, dwarf_filesrc(files, number_of(call, DW_AT_call_file), NULL, NULL),
          (int)number_of(call, DW_AT_call_line));
    const char *name =
        dwarf_formstring(dwarf_attr_integrate(call, DW_AT_linkage_name, &(Dwarf_Attribute){0}));
    Frame frame = {.function = g_intern_string(name ?: dwarf_diename(call) ?: "[unnamed]")};
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(call, at, &base, &start, &end)) > 0;)
        frame.inlined_bytes += end - start;
    return frame;
}

static void add_detail(Binary *binary, Site *site) {
    Dwarf_Die *unit = unit_at(binary, site->address);
    Dwarf_Die *function = unit ? function_at(binary, unit, site->address) : NULL, scope;
    for (bool more = function && dwarf_child(function, &scope) == 0; more;) {
        bool inside = dwarf_haspc(&scope, site->address) == 1;
        if (inside && dwarf_tag(&scope) == DW_TAG_inlined_subroutine) {
            Frame frame = enter_inlined(unit, &scope, &g_array_index(site->frames, Frame, 0));
            g_array_prepend_val(site->frames, frame);
        }
        more = (inside ? dwarf_child(&scope, &scope) : dwarf_siblingof(&scope, &scope)) == 0;
    }
    Dwarf_Line *row = unit ? dwarf_getsrc_die(unit, site->address) : NULL;
    int line = 0;
    if (row && dwarf_lineno(row, &line) == 0)
        place(&g_array_index(site->frames, Frame, 0), dwarf_linesrc(row, NULL, NULL), line);
}

static bool is_in_linkage_table(const Binary *binary, Dwarf_Addr address) {
    Dwarf_Addr bias;
    Elf *elf = dwfl_module_getelf(binary->module, &bias);
    size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_EXECINSTR) &&
            address - header.sh_addr < header.sh_size)
            return g_str_has_prefix(elf_strptr(elf, names, header.sh_name) ?: "", ".plt");
    return false;
}

/* A symbol with no size is only the nearest label, and may be far from the address. */
void binary_describe(Binary *binary, Site *site, bool detail) {
    GElf_Off offset = 0;
    GElf_Sym symbol = {0};
    const char *name =
        dwfl_module_addrinfo(binary->module, site->address, &offset, &symbol, NULL, NULL, NULL);
    Frame frame = {0};
    if (name && offset < symbol.st_size) {
        frame.function = g_intern_string(name);
        site->start = site->address - offset;
        site->end = site->start + symbol.st_size;
    } else if (is_in_linkage_table(binary, site->address)) {
        frame = (Frame){g_intern_string("[the linker's stubs]"), .runtime = true};
    }
    g_array_append_val(site->frames, frame);
    if (detail && !frame.runtime)
        add_detail(binary, site);
}

#else

bool binary_check_support(GError **error) {
    return fail(error,
                "this abba was built without libdw, which `explain` needs to name functions: "
                "install libdw-dev (elfutils), and build abba again");
}

Binary *binary_open(int descriptor, const char *path) {
    (void)descriptor, (void)path;
    return NULL;
}

void binary_free(Binary *binary) {
    (void)binary;
}

void binary_describe(Binary *binary, Site *site, bool detail) {
    (void)binary, (void)site, (void)detail;
}

#endif
