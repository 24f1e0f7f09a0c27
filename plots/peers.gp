# Each case's speed-up over its best peer, as a bar from 1×. The y coordinate is pixels from the top.
# Given: heading, cases, losses, mean; row_height, plot_top, plot_left, plot_right; and for each row
# the texts name[], factor[], peer[] and share[], and speed_up[], low[] and high[]. Speed-ups are
# base 2 logarithms.

rows = |name|
plot_bottom = plot_top + rows * row_height
middle(row) = plot_top + (row - 0.5) * row_height
known(value) = value == value
tint(row, otherwise) = known(speed_up[row]) && speed_up[row] < 0 ? vermilion : otherwise

axis_low = mean < -1 ? floor(mean) : -1
axis_high = mean > 1 ? ceil(mean) : 1
do for [row = 1:rows] {
    if (known(speed_up[row])) {
        axis_low = speed_up[row] < axis_low ? floor(speed_up[row]) : axis_low
        axis_high = speed_up[row] > axis_high ? ceil(speed_up[row]) : axis_high
    }
}
clamp(value) = value < axis_low ? axis_low : value > axis_high ? axis_high : value

set lmargin at screen X(plot_left)
set rmargin at screen X(plot_right)
set tmargin at screen Y(plot_top)
set bmargin at screen Y(plot_bottom)
set xrange [axis_low:axis_high]
set yrange [plot_bottom:plot_top]
unset border
unset tics

set label heading at screen X(edge), Y(28) font title_font tc rgb ink
set label sprintf("the best peer’s time ÷ ours, log scale  ·  %d under 1×", int(losses)) . \
    (cases > rows ? sprintf("  ·  the %d worst and best of %d cases", rows, int(cases)) : "") \
    at screen X(edge), Y(55) tc rgb grey
set label "Whiskers: 95% interval over paired rounds. Dashed line: geometric mean." \
    at screen X(edge), Y(height - 16) font small_font tc rgb grey

set for [row = 1:rows:2] object rect from screen X(edge - 8), Y(middle(row - 0.5)) \
    to screen X(width - edge + 8), Y(middle(row + 0.5)) behind noclip \
    fc rgb shade fs solid noborder

step = 1 + (axis_high - axis_low) / 11
do for [power = axis_low:axis_high] {
    if (power % step == 0) {
        set arrow from power, plot_top to power, plot_bottom nohead back lc rgb (power ? faint : grey)
        set for [y in sprintf("%d %d", plot_top - 12, plot_bottom + 14)] \
            label sprintf("%g×", 2.**power) at power, screen Y(y + 0) center font small_font tc rgb grey
    }
}
set arrow from mean, plot_top to mean, plot_bottom nohead front dt 2 lc rgb ink

array column_at[3] = [plot_right + 72, plot_right + 146, width - edge]
array column_title[3] = ["speed-up", "best peer", "of ceiling"]
set for [i = 1:3] label column_title[i] at screen X(column_at[i]), Y(plot_top - 12) right \
    font small_font tc rgb grey

do for [row = 1:rows] {
    y = middle(row)
    set label name[row] at screen X(edge), Y(y) font small_font tc rgb tint(row, ink)
    set label factor[row] at screen X(column_at[1]), Y(y) right font small_font tc rgb tint(row, ink)
    set label peer[row] at screen X(column_at[2]), Y(y) right font small_font tc rgb grey
    set label share[row] at screen X(column_at[3]), Y(y) right font small_font tc rgb grey
    if (known(speed_up[row])) {
        set object rect from 0, y - 5 to speed_up[row], y + 5 front \
            fc rgb tint(row, blue) fs solid noborder
    }
    if (known(low[row])) {
        set arrow from clamp(low[row]), y to clamp(high[row]), y nohead front lc rgb ink
    }
}

plot NaN
