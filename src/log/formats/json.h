/* JSON logs. A document's results are parsed one at a time, so its tree is never held whole. */
#ifndef LOG_FORMATS_JSON_H
#define LOG_FORMATS_JSON_H

#include "log/import/draft.h"

#include <json.h>

/* Whether a JSON document seems to start here. */
bool opens_json(const char *text);

/* Reads the document at lines->rest, and moves past it. JSON that holds no results is passed
 * over, with the draft's cause set; false means that results were damaged or a limit was passed. */
bool read_json(Draft *draft, Lines *lines);

/* Replaces each event of `go test -json` by the output that it holds. */
void unwrap_go_json(char *text);

/* A reader takes a result if it has that format's shape, and returns whether it did. */
typedef bool JsonResultReader(Draft *draft, json_object *result);
JsonResultReader read_gbench_result, read_hyperfine_result, read_nvbench_result, read_pytest_result;

/* Each takes the top-level member that describes the machine. */
void read_gbench_machine(Draft *draft, json_object *context);
void read_nvbench_machine(Draft *draft, json_object *devices);
void read_pytest_machine(Draft *draft, json_object *machine_info);

/* These take any value, NULL included, and give NULL, 0 or NAN for what is not there. */
json_object *member(json_object *object, const char *key);
bool has_member(json_object *object, const char *key);
size_t item_count(json_object *array);
double number_of(json_object *value); /* a number, or a string that holds one */
gint64 count_of(json_object *value);
const char *text_of(Draft *draft, json_object *value); /* lasts as long as the draft */

/* Sets a key to a value that is not an array or an object. */
void set_scalar(Draft *draft, const char *key, json_object *value);
/* Adds a sample for each time in an array of seconds. */
void add_seconds(Draft *draft, Row row, json_object *times);
/* Adds the "mean", "median" and "stddev" of an object, which are in seconds. */
void add_aggregates(Draft *draft, Row row, json_object *statistics);

#endif
