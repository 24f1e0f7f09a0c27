# Each case's change along a line of commits or logs: a panel for each.
# Given: heading, against, all_panels, marks, top, panel_height; for each panel name[], count[],
# lowest[] and highest[]; tic_panel[], tic_at[] and tic_label[]; for each finding mark_panel[],
# mark_from[], mark_to[], mark_row[], mark_verdict[] and mark_text[]; and $points, with the columns
# panel, place, change, low, high and fitted level (in percent), and whether it was skipped.

set multiplot
set label 1 heading at screen X(edge), Y(28) font title_font tc rgb ink
set label 2 "time against " . against . "  ·  bars: 95% interval  ·  ×: skipped" . \
    (all_panels > |name| ? sprintf("  ·  the %d worst and best of %d cases", |name|, all_panels) : "") \
    at screen X(edge), Y(55) tc rgb grey

set datafile missing NaN
set border 1 lc rgb rule
set grid ytics lt 1 lc rgb faint
set tics nomirror out scale 0.4, 0 font small_font tc rgb grey
set format y "%+g%%"
set errorbars 0
set lmargin at screen X(edge + 56)
set rmargin at screen X(width - edge - 36)
tint(i) = mark_verdict[i] eq "slower" ? vermilion : mark_verdict[i] eq "faster" ? blue : grey

do for [panel = 1:|name|] {
    y = top + (panel - 1) * panel_height
    set label 3 name[panel] at screen X(edge), Y(y + 12) font bold_font tc rgb ink
    set tmargin at screen Y(y + 54)
    set bmargin at screen Y(y + panel_height - 32)
    span = highest[panel] - lowest[panel]
    floor_y = lowest[panel] - 0.12 * span
    step = 10.**floor(log10(span / 2.))
    set ytics step * (span / step > 10 ? 5 : span / step > 4 ? 2 : 1) scale 0
    set yrange [floor_y:highest[panel] + 0.12 * span]
    set xrange [-0.5:count[panel] - 0.5]
    set xtics ("" 0)
    do for [i = 1:|tic_at|] {
        if (tic_panel[i] == panel) {
            set xtics add ("" tic_at[i])
            set label tic_label[i] at tic_at[i], screen Y(y + panel_height - 18) center \
                font small_font tc rgb grey
        }
    }
    do for [i = 1:marks] {
        if (mark_panel[i] == panel) {
            middle = (mark_from[i] + mark_to[i] + 1) / 2.
            set object rect from mark_from[i] + 0.5, graph 0 to mark_to[i] + 0.5, graph 1 behind \
                fc rgb tint(i) fs transparent solid 0.16 noborder
            set label mark_text[i] at middle, screen Y(y + 44 - 14 * mark_row[i]) center \
                font small_font tc rgb tint(i)
        }
    }
    mine(value) = column(1) == panel ? value : NaN
    plot $points using ($2 - 0.5):(mine($6)) with steps lw 1.2 lc rgb rule, \
        $points using 2:(mine($3)):4:5 with yerrorbars pt 7 ps 0.45 * mark lc rgb ink, \
        $points using 2:(mine($7 > 0 ? floor_y + 0.05 * span : NaN)) with points pt 2 ps 0.6 * mark \
            lc rgb purple
    unset label
    unset object
}
unset multiplot
