/* Tells whether bytes are as they were, without a copy of them. */
#ifndef WORKER_DIGEST_H
#define WORKER_DIGEST_H

#include <abba.h>
#include <string.h>

/* Continues a digest. Each step is one to one, so a change to a single word always shows. */
static inline uint64_t digest_bytes(uint64_t digest, const char *bytes, size_t count) {
    enum { LANES = 8 };
    uint64_t lanes[LANES] = {0}, word = 0;
    size_t at = 0;
    for (; at + sizeof lanes <= count; at += sizeof lanes) {
#pragma GCC unroll 8
        for (size_t i = 0; i < LANES; i++) {
            memcpy(&word, bytes + at + i * sizeof word, sizeof word);
            word = (lanes[i] ^ word) * 0x9e3779b97f4a7c15U;
            lanes[i] = word << 29 | word >> 35;
        }
    }
    for (size_t i = 0; i < LANES; i++)
        digest = abba_random(digest, lanes[i]);
    for (; at < count; at++)
        digest = abba_random(digest, (unsigned char)bytes[at]);
    return digest;
}

#endif
