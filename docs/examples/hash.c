/* FNV-1a of a byte string, four bytes to a step. All 64 bits of the result are compared. */
#include <abba.h>

#define BASIS 0xcbf29ce484222325U
#define PRIME 0x100000001b3U

static uint64_t fnv1a(const uint8_t *bytes, size_t n) {
    uint64_t state = BASIS;
    for (; n >= 4; n -= 4, bytes += 4) {
        state = ((state ^ bytes[0]) * PRIME ^ bytes[1]) * PRIME;
        state = ((state ^ bytes[2]) * PRIME ^ bytes[3]) * PRIME;
    }
    while (n-- > 0)
        state = (state ^ *bytes++) * PRIME;
    return state;
}

#define ARGUMENTS ABBA_INT(n), ABBA_IN(uint8_t, bytes, n), ABBA_OUT(uint64_t, digest, 1)

static void model(abba_call *call) {
    ABBA_NAMES(ARGUMENTS);
    *digest = BASIS;
    for (int64_t i = 0; i < n; i++)
        *digest = (*digest ^ bytes[i]) * PRIME;
}

ABBA_KERNEL(hash, (ARGUMENTS), .model = model, .items = "n") {
    *digest = fnv1a(bytes, n);
}
ABBA_MODULE();
