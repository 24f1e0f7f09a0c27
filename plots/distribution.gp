# Each case's times before and after, relative to the before median.
# Given, besides what chart.gp takes: finding[] for each row; median_at[], median[] and cv[] for
# each row's before and then its after; and $before and $after, with the columns row, log ratio,
# stacking level and relative size. Paired rounds get a second panel, pairs_width pixels wide, whose
# places are in pixels: $pairs, like those blocks; pairs_zero, pairs_tic_at[] and pairs_tic_label[];
# and five of pairs_at[] for each row: the margin's ends, the interval's ends and the estimate.

axis_title = "time relative to the before median (log scale)"
footnote = "CV: standard deviation ÷ mean. Marks that would overlap are stacked. " . \
    (pairs_width ? "Verdicts rest on the right-hand panel, where drift cancels. " . \
    "Band: the margin. Line: 95% interval." : "Verdicts come from the intervals in the forest plot.")
name_rise = 9
striped = 1
load "chart.gp"

line(row, after) = middle(row) + (after ? 0.235 : -0.235) * row_height
level(row, after, n) = line(row, after) + n * row_height / 13.
mark_size(scale) = (compact ? 0.5 : 0.65) * scale * mark

cv_at = plot_right + 140
set label "median" at screen X(cv_at - 58), Y(plot_top - 12) right tc rgb grey
set label "CV" at screen X(cv_at), Y(plot_top - 12) right tc rgb grey

do for [row = 1:rows] {
    set label finding[row] at screen X(edge), Y(middle(row) + 10) font regular . ",12" \
        tc rgb tint(row, grey)
    do for [after = 0:1] {
        i = 2 * row - 1 + after
        y = line(row, after)
        colour = after ? tint(row, ink) : grey
        set label (after ? "after" : "before") at screen X(plot_left - 7), Y(y) right tc rgb colour
        set label median[i] at screen X(cv_at - 58), Y(y) right tc rgb colour
        set label cv[i] at screen X(cv_at), Y(y) right tc rgb colour
        if (known(median_at[i])) {
            set arrow from median_at[i], y - 0.22 * row_height rto 0, 0.44 * row_height \
                nohead back lw 1.4 lc rgb colour
        }
    }
}

# The second panel lies outside the frame, so the plot is widened to the whole figure.
pairs_left = columns_right - pairs_width
pairs_x(pixels) = axis_low + (pairs_left + pixels - plot_left) * (axis_high - axis_low) / \
    (plot_right - plot_left)
set rmargin at screen X(columns_right)
set xrange [axis_low:pairs_x(pairs_width)]

if (pairs_width) {
    set label "change within each round" at pairs_x(pairs_width / 2), screen Y(plot_top - 12) \
        center tc rgb grey
    set label "after against before (compressed away from 0)" at pairs_x(pairs_width / 2), \
        screen Y(plot_bottom + 36) center tc rgb grey
    set arrow from pairs_x(0), plot_bottom to pairs_x(pairs_width), plot_bottom nohead \
        lc rgb rule lw 1.2
    do for [i = 1:|pairs_tic_at|] {
        at = pairs_x(pairs_tic_at[i])
        set arrow from at, plot_top to at, screen Y(plot_bottom + 4) nohead back \
            lc rgb (pairs_tic_at[i] == pairs_zero ? grey : faint)
        set label pairs_tic_label[i] at at, screen Y(plot_bottom + 17) center tc rgb grey
    }
    do for [row = 1:rows] {
        place(i) = pairs_x(pairs_at[5 * (row - 1) + i])
        y = line(row, 1) + 2
        set object rect from place(1), middle(row - 0.5) to place(2), middle(row + 0.5) behind \
            fc rgb 0xebeff3 fs solid noborder
        if (known(place(3)) && known(place(4))) {
            set arrow from place(3), y to place(4), y nohead lw 2.2 lc rgb tint(row, ink)
        }
        if (known(place(5))) {
            set arrow from place(5), y - 4 rto 0, 8 nohead lw 2.2 lc rgb tint(row, ink)
        }
    }
}

plot $pairs using (pairs_x($2)):(level($1, 0, $3) + 0.1 * row_height):(mark_size($4)): \
        (tint(int($1), grey)) with points pt 7 ps variable lc rgb variable, \
    $before using 2:(level($1, 0, $3)):(mark_size($4)) with points pt 7 ps variable lc rgb "white", \
    $before using 2:(level($1, 0, $3)):(mark_size($4)) with points pt 6 ps variable lc rgb grey, \
    $after using 2:(level($1, 1, $3)):(diamond * mark_size($4)):(tint(int($1), ink)) \
        with points pt 13 ps variable lc rgb variable
