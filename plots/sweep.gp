# The change against a parameter: a panel for each line of cases.
# Given, besides what panels.gp takes: zero[]; and $points, with the columns panel, x, change, low,
# high, verdict and the margin's two ends, all places in pixels.

heading = "Change in time against the parameter"
subheading = "bars: 95% interval  ·  band: margin  ·  filled: flagged  ·  ×: failed or not compared"
noun = "sweeps"
ruled = 1
load "panels.gp"

inside(y) = y < 0 ? 0 : y > plot_height ? plot_height : y
set for [panel = 1:|name|] arrow from at_x(panel, 0), at_y(panel, zero[panel]) rto plot_width, 0 \
    nohead back lc rgb rule lw 1.2
mine(y) = column(1) == panel ? at_y(panel, y) : NaN

plot for [panel = 1:|name|] $points using (at_x($1, $2)):(mine($7)):(mine($8)) with filledcurves \
        fc rgb rule fs transparent solid 0.3 noborder, \
    @cache_edges dt 2 lc rgb grey, \
    for [panel = 1:|name|] $points using (at_x($1, $2)):(mine($3)) with lines lc rgb rule, \
    $points using (at_x($1, $2)):(at_y($1, inside($4))):(0):(inside($4) - inside($5)):(tint($6)) \
        with vectors nohead lw 2 lc rgb variable, \
    $points using (at_x($1, $2)):(at_y($1, $3)):(tint($6)) with points pt 7 ps 0.8 * mark \
        lc rgb variable, \
    $points using (at_x($1, $2)):($6 > 2 ? at_y($1, $3) : NaN) with points pt 7 ps 0.48 * mark \
        lc rgb "white", \
    $points using (at_x($1, $2)):($6 == 0 || $6 > 4 ? at_y($1, 6) : NaN):(tint($6)) \
        with points pt 2 ps 0.8 * mark lw 1.5 lc rgb variable
