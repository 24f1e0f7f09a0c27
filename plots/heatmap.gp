# The change over two parameters: a heat map for each grid of cases.
# Given, besides what panels.gp takes: largest, the size of the log ratio that gets the deepest
# colour; and $cells, with the columns panel, x, y, width, height, verdict and the size of the log
# ratio.

heading = "Change in time over two parameters"
subheading = "a deeper colour is a larger change"
noun = "grids"
ruled = 0
load "panels.gp"

channel(colour, unit, depth) = unit * int(255 - depth * (255 - colour / unit % 256))
pale(colour, depth) = channel(colour, 65536, depth) + channel(colour, 256, depth) + \
    channel(colour, 1, depth)
paint(verdict, size) = verdict == 1 || verdict == 2 ? \
    pale(tint(verdict), 0.25 + 0.5 * size / largest) : verdict == 0 ? pale(purple, 0.5) : \
    verdict == 3 ? 0xfaf3c0 : verdict == 4 ? 0xebeff3 : 0xffffff

array key[5] = ["failed", "slower", "faster", "inconclusive", "same"]
do for [i = 1:5] {
    left = width - 450 + 76 * (i - 1) + (i > 4 ? 36 : 0)
    set object rect from left, 49 rto 12, 12 fc rgb paint(i - 1, largest / 2) fs solid noborder
    set label key[i] at left + 17, 55 font small_font tc rgb grey
}

gap(size) = size > 12 ? 1 : 0
plot $cells using (at_x($1, $2)):(at_y($1, $3)):($4 / 2 - gap($4)):($5 / 2 - gap($5)): \
        (paint($6, $7)) with boxxyerror fc rgb variable fs solid noborder, \
    @cache_edges lw 1.6 lc rgb ink
