/* One version of OPERATOR for each instruction set. It writes ANSWER. */
#include "answer.h"

#if defined(ISA_AVX512)
#define ISA "avx512"
#elif defined(ISA_AVX2)
#define ISA "avx2"
#elif defined(ISA_NEON)
#define ISA "neon"
#else
#define ISA "scalar"
#endif

#include <abba.h>

static void run(abba_call *call) {
    *(float *)call->buffers[0] = ANSWER;
}

ABBA_VERSION(.op = OPERATOR, .name = NAME, .isa = ISA, .run = run);
