/* Sizes written as text: an operator's integer parameters, whole numbers, + - * / and ( ). */
#ifndef WORKER_FORMULA_H
#define WORKER_FORMULA_H

#include <abba.h>

typedef struct {
    const char *unread; /* where the text stops making sense, or NULL */
    int64_t value;      /* -1 after an overflow or a division by zero */
    unsigned uses;      /* parameters, one bit each */
    int factor_count;   /* where it is just a product of parameters, those in order; otherwise 0 */
    int factors[ABBA_MAX_PARAMETERS];
} Formula;

Formula formula_read(const abba_operator *op, const char *text, const int64_t *parameters);

#endif
