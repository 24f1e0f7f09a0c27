#include "log/error.h"

#define ABBA_ERROR g_quark_from_static_string("abba")

bool fail_as(GError **error, ErrorKind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(ABBA_ERROR, (int)kind, format, arguments));
    va_end(arguments);
    return false;
}

bool fail(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(ABBA_ERROR, ERROR_OTHER, format, arguments));
    va_end(arguments);
    return false;
}

ErrorKind error_kind(const GError *error) {
    return error && error->domain == ABBA_ERROR ? (ErrorKind)error->code : ERROR_OTHER;
}
