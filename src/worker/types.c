#include "worker/types.h"

#include <math.h>

const Type types[TYPE_COUNT] = {
    [ABBA_F16] = {"f16", "<f2", 2, 11, -14, false},
    [ABBA_BF16] = {"bf16", "<V2 |V2 <u2", 2, 8, -126, false},
    [ABBA_F32] = {"f32", "<f4", 4, 24, -126, false},
    [ABBA_F64] = {"f64", "<f8", 8, 53, -1022, false},
    [ABBA_C64] = {"c64", "<c8", 4, 24, -126, false},
    [ABBA_C128] = {"c128", "<c16", 8, 53, -1022, false},
    [ABBA_I8] = {"i8", "|i1 |S1", 1, .is_signed = true},
    [ABBA_I16] = {"i16", "<i2", 2, .is_signed = true},
    [ABBA_I32] = {"i32", "<i4", 4, .is_signed = true},
    [ABBA_I64] = {"i64", "<i8", 8, .is_signed = true},
    [ABBA_U8] = {"u8", "|u1 |b1 |S1", 1, .is_signed = false},
    [ABBA_U16] = {"u16", "<u2", 2, .is_signed = false},
    [ABBA_U32] = {"u32", "<u4", 4, .is_signed = false},
    [ABBA_U64] = {"u64", "<u8", 8, .is_signed = false},
    [ABBA_BOOL] = {"bool", "|b1", 1, .is_signed = false},
    [ABBA_RECORD] = {"record", NULL, 1, .is_signed = false},
};

long double type_exact(abba_type type, const void *values, int64_t part) {
    switch (type) {
    case ABBA_F16:
        return abba_from_f16(((const abba_f16 *)values)[part]);
    case ABBA_BF16:
        return abba_from_bf16(((const abba_bf16 *)values)[part]);
    case ABBA_F32:
    case ABBA_C64:
        return ((const float *)values)[part];
    case ABBA_F64:
    case ABBA_C128:
        return ((const double *)values)[part];
    case ABBA_I8:
        return ((const int8_t *)values)[part];
    case ABBA_I16:
        return ((const int16_t *)values)[part];
    case ABBA_I32:
        return ((const int32_t *)values)[part];
    case ABBA_I64:
        return (long double)((const int64_t *)values)[part];
    case ABBA_U16:
        return ((const uint16_t *)values)[part];
    case ABBA_U32:
        return ((const uint32_t *)values)[part];
    case ABBA_U64:
        return (long double)((const uint64_t *)values)[part];
    default:
        return ((const uint8_t *)values)[part];
    }
}

void type_set_float(abba_type type, void *values, int64_t part, double value) {
    if (type == ABBA_F16)
        ((abba_f16 *)values)[part] = abba_to_f16((float)value);
    else if (type == ABBA_BF16)
        ((abba_bf16 *)values)[part] = abba_to_bf16((float)value);
    else if (types[type].part_size == sizeof(float))
        ((float *)values)[part] = (float)value;
    else
        ((double *)values)[part] = value;
}

void type_set_integer(abba_type type, void *values, int64_t part, uint64_t bits) {
    size_t size = types[type].part_size;
    if (size == 1)
        ((uint8_t *)values)[part] = (uint8_t)bits;
    else if (size == 2)
        ((uint16_t *)values)[part] = (uint16_t)bits;
    else if (size == 4)
        ((uint32_t *)values)[part] = (uint32_t)bits;
    else
        ((uint64_t *)values)[part] = bits;
}

double type_ulp(abba_type type, double magnitude) {
    const Type *own = &types[type];
    if (!own->digits)
        return 1;
    int exponent = magnitude ? ilogb(magnitude) : own->least_exponent;
    return ldexp(1, (exponent > own->least_exponent ? exponent : own->least_exponent) + 1 -
                        own->digits);
}

void type_limits(abba_type type, double *low, double *high) {
    *high =
        type == ABBA_BOOL ? 2 : ldexp(1, 8 * (int)types[type].part_size - types[type].is_signed);
    *low = types[type].is_signed ? -*high : 0;
}
