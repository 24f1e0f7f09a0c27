/* Runs git, make and compilers: with no shell, and never outliving the tool. */
#ifndef SYSTEM_PROCESS_H
#define SYSTEM_PROCESS_H

#include "log/record.h"

/* Gives its standard output, less the last newline, or NULL with its standard error in the error.
 * The variables of an enclosing make or git are withheld; `index_file`, if not NULL, is git's. */
char *program_output(const char *directory, const char *index_file, const char *const *argv,
                     GError **error);

/* Frees a program's output, and says whether there was any. */
bool succeeded(char *output);

/* With all that is in it. */
bool remove_directory(const char *path, GError **error);

#endif
