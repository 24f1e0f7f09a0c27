/* Run-length coding. Its output varies in length, and is right if it unpacks to the input. */
#include <abba.h>

/* Writes pairs of a count and a byte, and returns how many bytes that took. */
static int64_t pack(const uint8_t *text, int64_t n, uint8_t *packed) {
    int64_t length = 0;
    for (int64_t at = 0, run; at < n; at += run) {
        for (run = 1; at + run < n && run < 255 && text[at + run] == text[at];)
            run++;
        packed[length++] = (uint8_t)run;
        packed[length++] = text[at];
    }
    return length;
}

/* Where a case names no file, as in `abba check`, sparse bytes have runs to find. */
#define ARGUMENTS                                                                               \
    ABBA_INT(n, .largest_in_a_check = 2000), ABBA_IN(uint8_t, text, n, .pattern = ABBA_SPARSE), \
        ABBA_UP_TO(uint8_t, packed, 2 * n)

static const char *round_trip(const abba_call *call) {
    ABBA_NAMES(ARGUMENTS);
    int64_t at = 0;
    for (int64_t i = 0; i + 1 < *packed_length; i += 2)
        for (int copy = 0; copy < packed[i]; copy++)
            if (at == n || text[at++] != packed[i + 1])
                return "it unpacks to other bytes";
    return at == n && *packed_length % 2 == 0 ? NULL : "it is cut short";
}

ABBA_KERNEL(compress, (ARGUMENTS), .verify = round_trip, .items = "n") {
    *packed_length = pack(text, n, packed);
}
ABBA_MODULE();
