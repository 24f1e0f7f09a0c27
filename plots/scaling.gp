# Time and throughput against size: a pair of panels for each family.
# Given: families, all_families, sides, across, top, panel_height; for each family name[], unit[],
# least_seconds[], most_seconds[], top_rate[] and implausible[]; the sizes' tic_family[], tic_at[]
# and tic_label[]; and $points, with the columns family, side, place on the size axis (0 to 1),
# seconds and rate.

set multiplot
set label 1 "Time and throughput against size" at screen X(edge), Y(28) font title_font tc rgb ink
set label 2 "medians  ·  only sizes N above 0, on a log scale" . (sides > 1 ? "  ·  ○ before, ◆ after" : "") . \
    (all_families > families ? sprintf("  ·  %d of %d families: the implausible, the steepest " . \
    "and the flattest", families, all_families) : "") at screen X(edge), Y(55) tc rgb grey

set micro
set datafile missing NaN
set border 1 lc rgb rule
set grid ytics lt 1 lc rgb faint
set tics nomirror out scale 0.4, 0 font small_font tc rgb grey
set ytics scale 0
set xrange [-0.06:1.06]

do for [family = 1:families] {
    column_width = width / across
    left = (family - 1) % across * column_width
    y = top + (family - 1) / across * panel_height
    colour = implausible[family] ? vermilion : blue
    set label 3 name[family] . (implausible[family] ? "  (implausible)" : "") \
        at screen X(left + edge), Y(y + 12) font bold_font tc rgb (implausible[family] ? vermilion : ink)
    set tmargin at screen Y(y + 36)
    set bmargin at screen Y(y + panel_height - 32)
    set xtics ("" 0) offset 0, 0.3
    do for [i = 1:|tic_at|] {
        if (tic_family[i] == family) { set xtics add (tic_label[i] tic_at[i]) }
    }

    do for [panel = 0:(top_rate[family] > 0)] {
        set lmargin at screen X(left + (panel ? column_width / 2 + 110 : edge + 60))
        set rmargin at screen X(left + (panel ? column_width - edge : column_width / 2 - 10))
        if (panel) {
            step = 10.**floor(log10(top_rate[family] / 2.))
            step = step * (top_rate[family] / step > 10 ? 5 : top_rate[family] / step > 4 ? 2 : 1)
            unset logscale y
            set yrange [0:step * ceil(1.03 * top_rate[family] / step)]
            set ytics 0, step
            set format y (unit[family] eq "items" ? "%.1s%c " : "%.1s %c") . unit[family] . "/s"
        } else {
            lowest = floor(log10(least_seconds[family]))
            highest = floor(log10(most_seconds[family])) + 1
            set yrange [10.**lowest:10.**highest]
            set logscale y
            set ytics 10.**ceil((highest - lowest) / 4.)
            set format y "%.0s %cs"
        }
        plot for [side = 0:sides - 1] $points \
            using 3:($1 == family && $2 == side ? column(4 + panel) : NaN) with linespoints \
            pt (sides == 1 ? 7 : side ? 13 : 6) ps 0.7 * mark * (side ? diamond : 1) lw 1.5 \
            lc rgb (side == sides - 1 ? colour : grey)
        unset for [i = 1:3] label i
    }
}
unset multiplot
