# Speed-up against threads: a panel for each case, all on one scale.
# Given: name[], all_cases, threads[] in order, base (the before side's threads), highest, across,
# top, panel_height; and $points, with the columns case, threads, speed-up, low and high.

set multiplot
set label 1 sprintf("Speed-up over %d thread%s", base, base == 1 ? "" : "s") \
    at screen X(edge), Y(28) font title_font tc rgb ink
set label 2 "bars: 95% interval  ·  dashed: in proportion to the threads" . \
    (all_cases > |name| ? sprintf("  ·  the %d worst and best of %d cases", |name|, int(all_cases)) : "") \
    at screen X(edge), Y(55) tc rgb grey
set label 4 "threads" at screen 0.5, Y(height - 14) center font small_font tc rgb grey

set border 1 lc rgb rule
set grid ytics lt 1 lc rgb faint
set tics nomirror out scale 0.4, 0 font small_font tc rgb grey
set ytics 0, (highest > 2.5 ? ceil(highest / 4.) : 0.5) scale 0
set format y "%g×"
set yrange [0:1.08 * highest]
spare = 0.06 * (threads[|threads|] - threads[1])
set xrange [threads[1] - spare:threads[|threads|] + spare]
set xtics (threads[1]) offset 0, 0.3
do for [i = 2:|threads|] { set xtics add (threads[i]) }

panel_width = (width - edge) / real(across)
do for [panel = 1:|name|] {
    left = edge + ((panel - 1) % int(across)) * panel_width
    y = top + ((panel - 1) / int(across)) * panel_height
    set label 3 name[panel] at screen X(left), Y(y + 12) font small_font tc rgb ink
    set lmargin at screen X(left + 36)
    set rmargin at screen X(left + panel_width - edge)
    set tmargin at screen Y(y + 26)
    set bmargin at screen Y(y + panel_height - 30)
    mine(field) = column(1) == panel ? column(field) : NaN
    set datafile missing NaN
    plot x / base with lines dt 2 lc rgb rule, \
        $points using 2:(mine(3)) with lines lw 1.5 lc rgb blue, \
        $points using 2:(mine(3)):4:5 with yerrorbars pt 7 ps 0.7 * mark lc rgb blue
    unset label
}
unset multiplot
