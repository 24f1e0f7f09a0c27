#include "system/terminal.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static volatile sig_atomic_t interrupted, continued;
static bool line_shown;

void progress(const char *format, ...) {
    if (!isatty(STDERR_FILENO))
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *plain = g_strescape(text, "\"\\");
    /* With wrapping off, a narrow terminal cuts the line and does not scroll. */
    fprintf(stderr, "\r\033[K\033[?7l%s\033[?7h", plain);
    line_shown = true;
}

void progress_clear(void) {
    if (line_shown)
        fputs("\r\033[K", stderr);
    line_shown = false;
}

void notice(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    progress_clear();
    fprintf(stderr, "abba: %s\n", text);
}

static void on_signal(int signal_number) {
    *(signal_number == SIGCONT ? &continued : &interrupted) = 1;
}

void catch_interrupts(void) {
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGCONT, &action, NULL);
}

bool is_interrupted(void) {
    return interrupted;
}

double seconds_now(void) {
    static gint64 last, stopped;
    gint64 now = g_get_monotonic_time();
    if (continued) {
        continued = 0;
        now = g_get_monotonic_time();
        stopped += last ? now - last : 0;
    }
    last = now;
    return (double)(now - stopped) / G_USEC_PER_SEC;
}
