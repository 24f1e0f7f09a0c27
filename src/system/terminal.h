/* The person at the terminal during a long job: what they see, and their Ctrl-C. */
#ifndef SYSTEM_TERMINAL_H
#define SYSTEM_TERMINAL_H

#include <glib.h>
#include <stdbool.h>

/* Replaces the progress line, where standard error is a terminal. */
void progress(const char *format, ...) G_GNUC_PRINTF(1, 2);
void progress_clear(void);
/* A line on standard error that stays. */
void notice(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* From now on, SIGINT and SIGTERM only ask for a stop. */
void catch_interrupts(void);
bool is_interrupted(void);

/* On a clock that never steps back. Once interrupts are caught, it stands still while abba is
 * stopped (Ctrl-Z), so it is for budgets and never for a sample. */
double seconds_now(void);

#endif
