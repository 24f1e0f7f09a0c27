/* Reads everything but the native format: tables and JSON, among whatever prose surrounds them. */
#ifndef LOG_READ_TEXT_H
#define LOG_READ_TEXT_H

#include "log/reader.h"

/* Overwrites the text. */
bool read_text(Reader *reader, char *text);

#endif
