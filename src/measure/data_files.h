/* The files that a suite's cases name: every quoted value that is a file, from the suite's folder.
 */
#ifndef MEASURE_DATA_FILES_H
#define MEASURE_DATA_FILES_H

#include "log/record.h"
#include "measure/suite.h"
#include "worker/protocol.h"

/* Gives a job its case, and the folder. */
void job_set_case(Job *job, const Suite *suite, const Case *item);

/* Sets sha256-of-NAME for each file of those cases, on each of the record's sides. */
void data_files_describe(const Suite *suite, const GPtrArray *cases, Record *record);

#endif
