/* Draws a figure with gnuplot, as SVG and PNG. The code gives values to named variables, and the
 * template plots/TEMPLATE.gp lays them out; plots/style.gp runs before every template. Strings stay
 * literal, whatever they hold, except that gnuplot reads `%` in a tic label as a format. */
#ifndef REPORT_WRITE_GNUPLOT_H
#define REPORT_WRITE_GNUPLOT_H

#include "report/write/directory.h"

typedef struct Figure Figure;

/* How many rows of this height fit in a figure, beside `fixed` pixels of titles and the like. */
enum { FIGURE_TALLEST = 1000 };
static inline guint figure_room(double fixed, double row_height) {
    return (guint)((FIGURE_TALLEST - fixed) / row_height);
}

/* The size is the SVG's, in pixels; the PNG has twice as many each way. */
Figure *figure_new(const char *template, int width, int height);
void figure_free(Figure *figure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Figure, figure_free)

int figure_height(const Figure *figure);

void figure_number(Figure *figure, const char *variable, double number);
void figure_string(Figure *figure, const char *variable, const char *text);

/* Appends a text made of numbers to an array, with true minus signs. */
void figure_push_figures(Figure *figure, const char *array, const char *text);

/* Append to an array, which exists once it has an element. */
void figure_push_number(Figure *figure, const char *array, double number);
void figure_push_string(Figure *figure, const char *array, const char *text);

/* Appends a row to the data block $BLOCK, which exists once it has one. */
void figure_push_row(Figure *figure, const char *block, const double *values, size_t count);
#define FIGURE_ROW(figure, block, ...)                      \
    figure_push_row(figure, block, (double[]){__VA_ARGS__}, \
                    sizeof((double[]){__VA_ARGS__}) / sizeof(double))

/* The format is "svg" or "png". NULL if gnuplot is missing or fails. */
GBytes *figure_render(const Figure *figure, const char *format, const char *templates,
                      GError **error);

/* Adds NAME.svg and NAME.png to the bundle. `templates` is the plots/ directory. If the figure is
 * NULL, or gnuplot is missing or fails, has the bundle remove any earlier figure of this name. */
bool figure_draw(const Figure *figure, const char *name, const char *templates, Bundle *bundle,
                 GError **error);

/* About how many pixels wide valid UTF-8 is in the figures' font. */
double text_pixels(const char *text, double font_size, bool bold);

/* Any text, with as much of its middle cut as it takes to fit. The caller frees it. */
char *text_fitted(const char *text, double pixels, double font_size, bool bold);

#endif
