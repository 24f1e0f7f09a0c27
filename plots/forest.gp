# Each case's change with its 95% interval, against the margin.
# Given, besides what chart.gp takes: paired, band; and for each row the log ratios estimate[],
# low[], high[] and margin[], and the texts times[], change[], interval[] and extra[].

axis_title = "change in time (log scale)"
footnote = (paired ? "t interval over paired rounds." : \
    "Unpaired: drift is unmeasured. Yuen’s interval; p: Mann–Whitney.") . \
    " Filled: flagged, after correcting for the suite. Band: " . band . "."
name_rise = compact ? 0 : 8
striped = compact
load "chart.gp"

if (!compact) {
    set for [row = 1:rows] label times[row] at screen X(edge), Y(middle(row) + 9) \
        font small_font tc rgb grey
}
# Neighbours with one margin share a rectangle, which leaves no seams.
band_top = plot_top
do for [row = 1:rows] {
    if (row == rows ? 1 : margin[row + 1] != margin[row]) {
        band_bottom = row == rows ? plot_bottom : (middle(row) + middle(row + 1)) / 2.0
        set object rect from -margin[row], band_top to margin[row], band_bottom behind \
            fc rgb 0xebeff3 fs solid noborder
        band_top = band_bottom
    }
}

array column_at[4] = [plot_right + 72, plot_right + 234, plot_right + 296, columns_right]
array column_title[4] = ["change", "95% interval", paired ? "rounds" : "p", "verdict"]
set for [i = 1:4] label column_title[i] at screen X(column_at[i]), Y(plot_top - 12) right tc rgb grey

do for [row = 1:rows] {
    y = middle(row)
    colour = tint(row, ink)
    set label change[row] at screen X(column_at[1]), Y(y) right font weight(row) tc rgb colour
    set label interval[row] at screen X(column_at[2]), Y(y) right tc rgb colour
    set label extra[row] at screen X(column_at[3]), Y(y) right tc rgb colour
    set label verdict[row] at screen X(column_at[4]), Y(y) right font weight(row) tc rgb colour

    # An end that runs off the axis gets an arrowhead.
    do for [side = 1:(known(low[row]) && known(high[row]) ? 2 : 0)] {
        end = side == 1 ? low[row] : high[row]
        shown = end < axis_low ? axis_low : end > axis_high ? axis_high : end
        if (shown == end) {
            set arrow from estimate[row], y to end, y nohead back lw 2.2 lc rgb tint(row, grey)
        } else {
            set arrow from estimate[row], y to shown, y head size screen X(7), 30 fixed back \
                lw 2.2 lc rgb tint(row, grey)
        }
    }
}

plot estimate using 2:(middle($1)):(tint(int($1), grey)) with points pt 7 ps 1.05 * mark \
        lc rgb variable, \
    estimate using (stands_out(int($1)) ? NaN : $2):(middle($1)) with points pt 7 ps 0.7 * mark \
        lc rgb "white"
