/* One function for each kind of job. Each leaves its outcome in the exchange's answer. */
#ifndef WORKER_JOBS_H
#define WORKER_JOBS_H

#include "worker/modules.h"

/* `libraries` holds one for each of the job's sides. */
void job_catalog(const Job *job, const Library *libraries);
void job_describe(const Job *job, const Library *libraries);
void job_shapes(const Job *job, const Library *libraries);
void job_profile(const Job *job, const Library *libraries);
void job_specials(const Job *job, const Library *libraries);
void job_draw(const Job *job, const Library *libraries);
void job_round(const Job *job, const Library *libraries); /* JOB_VERIFY too */

#endif
