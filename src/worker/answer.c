#include "worker/answer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

Exchange *exchange;

bool answer_end(Status status, const char *format, ...) {
    Answer *answer = &exchange->answer;
    if (answer->status != STATUS_OK)
        return false;
    answer->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(answer->reason, sizeof answer->reason, format, arguments);
    va_end(arguments);
    return false;
}

bool answer_require(const char *cause) {
    return !cause || answer_fail("%s", cause);
}

void append(char *text, size_t size, const char *format, ...) {
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}
