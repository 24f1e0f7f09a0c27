/* The files of one report, which reach their directory together or not at all. */
#ifndef REPORT_WRITE_DIRECTORY_H
#define REPORT_WRITE_DIRECTORY_H

#include <glib.h>
#include <stdbool.h>

typedef GPtrArray Bundle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bundle, g_ptr_array_unref)

Bundle *bundle_new(void);

/* Each takes the content. With NULL, an earlier report's file of that name is removed. */
void bundle_add(Bundle *bundle, const char *name, GBytes *content);
void bundle_add_text(Bundle *bundle, const char *name, char *text);

/* Makes the directory if need be. If a file cannot be written, the earlier report stays whole. */
bool bundle_save(const Bundle *bundle, const char *directory, GError **error);

/* Whether files could be saved there now. It leaves nothing behind. */
bool directory_check(const char *directory, GError **error);

#endif
