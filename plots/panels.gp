# The frame that sweep.gp and heatmap.gp share. Coordinates are pixels from the top left.
# Given: all_panels, plot_width, plot_height; for each panel name[], finding[], across_name[],
# down_name[], title_left[], plot_left[] and plot_top[]; caption[], with four of caption_at[] for each:
# panel, kind (0 under the plot, 1 left of it, 2 a cache, 3 a cell) and place; and if marked,
# $caches, with the columns panel, place and extent. The template sets heading, subheading,
# noun and ruled first. A verdict is its number in src/judge/verdict.h.

set margins at screen 0, at screen 1, at screen 0, at screen 1
set xrange [0:width]
set yrange [height:0]
unset border
unset tics
set datafile missing NaN
at_x(panel, x) = plot_left[int(panel)] + x
at_y(panel, y) = plot_top[int(panel)] + plot_height - y
amber = 0xb08800
tint(verdict) = verdict == 0 ? purple : verdict == 1 ? vermilion : verdict == 2 ? blue : \
    verdict == 3 ? amber : grey

set label heading at edge, 28 font title_font tc rgb ink
set label subheading . (all_panels > |name| ? \
    sprintf("  ·  the %d worst and best of %d %s", |name|, all_panels, noun) : "") \
    at edge, 55 tc rgb grey
set label (marked ? "L1, L2, L3: where the bytes that a call moves outgrow that cache." : \
    "No cache is marked: none is crossed, or the log lacks the caches or the cases’ bytes.") \
    at edge, height - 14 font small_font tc rgb grey
if (!marked) { cache_edges = "NaN" } else {
    cache_edges = "$caches using (at_x($1, $2)):(at_y($1, $3)):4:(-$5) with vectors nohead"
}

do for [panel = 1:|name|] {
    set label name[panel] at title_left[panel], plot_top[panel] - 50 font bold_font tc rgb ink
    set label finding[panel] at title_left[panel], plot_top[panel] - 31 tc rgb ink
    set label across_name[panel] at at_x(panel, plot_width / 2), at_y(panel, -28) center tc rgb grey
    set label down_name[panel] at at_x(panel, -8), plot_top[panel] - 9 right tc rgb grey
}

do for [i = 1:|caption|] {
    kind = caption_at[4 * i - 2]
    left = at_x(caption_at[4 * i - 3], caption_at[4 * i - 1])
    y = at_y(caption_at[4 * i - 3], caption_at[4 * i])
    if (kind == 0) { set label caption[i] at left, y + 12 center font small_font tc rgb grey }
    if (kind == 1) { set label caption[i] at left - 8, y right font small_font tc rgb grey }
    if (kind == 1 && ruled) { set arrow from left, y rto plot_width, 0 nohead back lc rgb faint }
    if (kind == 2 && ruled) { set label caption[i] at left, y center font small_font tc rgb ink }
    if (kind == 2 && !ruled) {
        set object circle at left, y size 10 front fc rgb ink fs solid noborder
        set label caption[i] at left, y center front font small_font tc rgb "white"
    }
    if (kind == 3) { set label caption[i] at left, y center front font small_font tc rgb ink }
}
