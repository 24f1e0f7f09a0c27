/* The parts of ABBA_OPERATOR that the two resize operators have in common. Images are NHWC. */
#ifndef KERNELS_RESIZE_CONTRACT_H
#define KERNELS_RESIZE_CONTRACT_H

#include "resize/geometry.h"
#include "support/kernel.h"

#define RESIZE_SIGNATURE(values)                                                    \
    .parameters =                                                                   \
        {                                                                           \
            {.name = "n", .min = 1, .default_value = "1", .largest_in_a_check = 3}, \
            {.name = "h", .min = 1, .largest_in_a_check = 12},                      \
            {.name = "w", .min = 1},                                                \
            {.name = "c", .min = 1, .largest_in_a_check = 35},                      \
            {.name = "oh", .min = 1, .largest_in_a_check = 12},                     \
            {.name = "ow", .min = 1},                                               \
            {.name = "mode",                                                        \
             .choices = "default,align_corners,half_pixel",                         \
             .default_value = "default"},                                           \
    },                                                                              \
    .buffers = {{.name = "input", .domain = (values)}, {.name = "output", .role = ABBA_OUTPUT}}

/* resize_nearest_taps or resize_bilinear_taps. */
typedef ResizeTaps (*ResizeRule)(ResizeAxis axis, int64_t position);

/* Fills in all but the flops. Items are input elements; the bytes read are those that have a tap,
 * which in a steep downscale are few. */
void resize_describe(const int64_t *parameters, int taps_per_axis, abba_layout *layout);

/* Mixes each output element's four taps in double, and gives the largest of their magnitudes times
 * `relative_tolerance` as the tolerance. */
void resize_reference(const abba_call *call, ResizeRule rule, double relative_tolerance,
                      int64_t first, int64_t count, double *expected, double *tolerance);

#endif
