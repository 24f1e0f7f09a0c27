/* The worker's side of the exchange: where any part of it says how the job is going. */
#ifndef WORKER_ANSWER_H
#define WORKER_ANSWER_H

#include "worker/protocol.h"

extern Exchange *exchange;

/* Ends the job with a reason and returns false. The first ending stands. */
bool answer_end(Status status, const char *format, ...) __attribute__((format(printf, 2, 3)));
#define answer_fail(...) answer_end(STATUS_FAILED, __VA_ARGS__)
#define answer_skip(...) answer_end(STATUS_SKIPPED, __VA_ARGS__)

static inline bool answer_is_skip(Status status) {
    return status == STATUS_SKIPPED || status == STATUS_DECLINED;
}

/* True for NULL; otherwise fails the job with this cause. For hooks that return a string. */
bool answer_require(const char *cause);

/* Says whose code is about to run, so that a crash is laid at the right door, and shows life. */
static inline void answer_enter(int side) {
    exchange->answer.side = side;
    exchange->heartbeat++;
}

/* Appends to a string in a buffer of `size` bytes, cutting what does not fit. */
void append(char *text, size_t size, const char *format, ...) __attribute__((format(printf, 3, 4)));

#endif
