/* A function's instructions, by objdump. */
#ifndef MEASURE_EXPLAIN_DISASSEMBLY_H
#define MEASURE_EXPLAIN_DISASSEMBLY_H

#include "judge/explain/profile.h"

Disassembler disassemble;

/* Of Instruction, from what objdump printed for x86-64 or 64-bit Arm. Padding is left out. */
GArray *disassembly_parse(const char *listing);

#endif
