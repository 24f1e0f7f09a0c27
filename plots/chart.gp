# The frame that forest.gp and distribution.gp share: titles, names, and the axis of log ratios.
# Given: heading, subheading, rest, legend; rows, compact, row_height; plot_top, plot_left, plot_right;
# axis_low, axis_high, tic_at[], tic_label[]; name[], verdict[]; columns_right, and beyond it
# two of note[] for each row. The template sets axis_title,
# footnote, name_rise and striped first. The y coordinate is pixels from the top.

plot_bottom = plot_top + rows * row_height
middle(row) = plot_top + (row - 0.5) * row_height
known(value) = value == value
stands_out(row) = verdict[row] eq "slower" || verdict[row] eq "faster" || verdict[row] eq "failed"
tint(row, otherwise) = verdict[row] eq "slower" ? vermilion : verdict[row] eq "faster" ? blue : \
    verdict[row] eq "failed" ? purple : otherwise
weight(row) = stands_out(row) ? bold_font : body_font

set lmargin at screen X(plot_left)
set rmargin at screen X(plot_right)
set tmargin at screen Y(plot_top)
set bmargin at screen Y(plot_bottom)
set xrange [axis_low:axis_high]
set yrange [plot_bottom:plot_top]
unset border
unset tics

set label heading at screen X(edge), Y(28) font title_font tc rgb ink
set label subheading at screen X(edge), Y(55) tc rgb grey
set label rest at screen X(edge), Y(74) tc rgb grey

if (striped) {
    set for [row = 1:rows:2] object rect from screen X(edge - 8), Y(middle(row - 0.5)) \
        to screen X(width - edge + 8), Y(middle(row + 0.5)) behind noclip \
        fc rgb shade fs solid noborder
}

do for [i = 1:|tic_at|] {
    set arrow from tic_at[i], plot_top to tic_at[i], plot_bottom nohead back \
        lc rgb (tic_at[i] == 0 ? rule : faint) lw (tic_at[i] == 0 ? 1.2 : 0.8)
    set arrow from tic_at[i], screen Y(plot_bottom) to tic_at[i], screen Y(plot_bottom + 4) \
        nohead lc rgb rule
    set label tic_label[i] at tic_at[i], screen Y(plot_bottom + 17) center tc rgb grey
}
set arrow from axis_low, plot_bottom to axis_high, plot_bottom nohead lc rgb rule lw 1.2

# A long figure is read from the top, so it has the scale there too.
if (compact) {
    set for [i = 1:|tic_at|] label tic_label[i] at tic_at[i], screen Y(plot_top - 12) center \
        tc rgb grey
    axis_title = "← faster      " . axis_title . "      slower →"
} else {
    set label "← faster" at screen X(plot_left), Y(plot_top - 12) tc rgb grey
    set label "slower →" at screen X(plot_right), Y(plot_top - 12) right tc rgb grey
}
set label axis_title at (axis_low + axis_high) / 2., screen Y(plot_bottom + 36) center tc rgb grey
set label legend at screen X(edge), Y(height - 28) font small_font tc rgb grey
set label footnote at screen X(edge), Y(height - 13) font small_font tc rgb grey

set for [row = 1:rows] label name[row] at screen X(edge), Y(middle(row) - name_rise) \
    font weight(row) tc rgb ink
do for [i = 1:2 * rows] {
    drop = note[i + (i % 2 ? 1 : -1)] eq "" ? 0 : i % 2 ? -7 : 7
    set label note[i] at screen X(columns_right + 14), Y(middle((i + 1) / 2) + drop) \
        font small_font tc rgb grey
}
