package publish

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// chart draws each headline as a bar from 1 on a logarithmic axis: solid to its
// least ratio, and pale to its greatest. The colours are mid-tones on no
// background, since a picture cannot know the theme of the page around it.
func chart(lines []headline) string {
	const (
		width, left, right = 800, 270.0, 700.0
		top, step          = 34, 38
		ink, bar           = "#747d88", "#3b82d6"
	)
	least, most := 1.0, 10.0
	for _, h := range lines {
		least, most = min(least, slices.Min(h.ratios)), max(most, slices.Max(h.ratios))
	}
	x := func(ratio float64) float64 { return left + (right-left)*math.Log(ratio/least)/math.Log(most/least) }
	bottom := top + step*len(lines)

	var svg strings.Builder
	put := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	put(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="Helvetica, Arial, sans-serif" font-size="14" fill="%s">`, width, bottom+26, ink)
	put(`<text x="%.0f" y="18" font-weight="bold">Times as fast as the peer, from the worst case to the best</text>`, left)
	for decade := 1.0; decade <= most; decade *= 10 {
		for _, tick := range []float64{decade, 2 * decade, 5 * decade} {
			if tick <= most {
				put(`<path d="M%.1f %dV%d" stroke="%s" stroke-opacity="0.3"/>`, x(tick), top-4, bottom, ink)
				put(`<text x="%.1f" y="%d" text-anchor="middle" font-size="13">%g×</text>`, x(tick), bottom+17, tick)
			}
		}
	}
	for i, h := range lines {
		y, worst, best := top+step*i, slices.Min(h.ratios), slices.Max(h.ratios)
		put(`<text x="%.0f" y="%d" text-anchor="end" font-weight="bold">%s</text>`, left-12, y+14, html.EscapeString(h.job))
		put(`<text x="%.0f" y="%d" text-anchor="end" font-size="13">%s</text>`, left-12, y+29, html.EscapeString(h.peer))
		put(`<path d="M%.1f %dH%.1f" stroke="%s" stroke-width="20" stroke-opacity="0.45"/>`, x(worst), y+17, x(best), bar)
		put(`<path d="M%.1f %dH%.1f" stroke="%s" stroke-width="20"/>`, x(1), y+17, x(worst), bar)
		put(`<text x="%.1f" y="%d" font-weight="bold">%s</text>`, x(max(1, best))+7, y+22, span(h.ratios))
	}
	put(`</svg>`)
	return svg.String()
}
