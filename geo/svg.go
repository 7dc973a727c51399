package geo

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/bsp"
)

type point = [2]float64

// A region is a polygon or, with no corners, a ring.
type region struct {
	corners      []point
	centre       point
	inner, outer float64
	depth        int
	leaf         bool
	within       int // the number of the region that clips it, or 0
	number       int // from 1
}

func rectangle(a, b point) []point { return []point{a, {b[0], a[1]}, b, {a[0], b[1]}} }

// A picture is some input and the regions around it. What is too small to see is
// left out, to keep the file small.
type picture struct {
	points          euclid.Points[float64]
	segments        []bsp.Segment
	boxed           bool // the segments stand for boxes
	least, greatest point
	scale           float64 // pixels for each unit
	levels          int

	regions []region
	tiled   bool // the leaves do not overlap
	links   []bsp.Segment
}

const (
	pictureSide = 800
	pictureRim  = 24
	mostLinks   = 20_000
)

func newPicture(input euclid.Points[float64], levels int) *picture {
	p := &picture{points: euclid.Points[float64]{Dims: 2, Coords: input.Coords}, levels: cmp.Or(levels, math.MaxInt)}
	for i := 0; input.Dims == 4 && i < input.Len(); i++ {
		p.segments = append(p.segments, bsp.Segment{A: point(input.At(i)), B: point(input.At(i)[2:])})
	}
	p.frame(input.Coords)
	return p
}

// frame fits the picture around some points.
func (p *picture) frame(coords []float64) {
	if len(coords) > 0 {
		p.least, p.greatest = point(coords), point(coords)
	}
	for i, x := range coords {
		p.least[i%2], p.greatest[i%2] = min(p.least[i%2], x), max(p.greatest[i%2], x)
	}
	half := max(p.greatest[0]/2-p.least[0]/2, p.greatest[1]/2-p.least[1]/2, 1e-300)
	p.scale = (pictureSide/2 - pictureRim) / half
}

// add returns the region's number, or 0 if it is not shown.
func (p *picture) add(r region) int {
	size := 2 * r.outer
	for _, corner := range r.corners {
		size = max(size, math.Abs(corner[0]-r.corners[0][0]), math.Abs(corner[1]-r.corners[0][1]))
	}
	if r.depth > p.levels || size*p.scale < 3 {
		return 0
	}
	r.number, r.leaf = len(p.regions)+1, r.leaf || r.depth == p.levels
	p.regions = append(p.regions, r)
	return r.number
}

// link joins two places. Of too many links, the longest are kept.
func (p *picture) link(a, b point, depth int) {
	if depth <= p.levels {
		p.links = append(p.links, bsp.Segment{A: a, B: b})
	}
	if len(p.links) == 2*mostLinks {
		length := func(s bsp.Segment) float64 { return math.Abs(s.A[0]-s.B[0]) + math.Abs(s.A[1]-s.B[1]) }
		slices.SortStableFunc(p.links, func(s, t bsp.Segment) int { return cmp.Compare(length(t), length(s)) })
		p.links = p.links[:mostLinks]
	}
}

func pixels(x float64) string { return strconv.FormatFloat(math.Round(10*x)/10, 'f', -1, 64) }

// pixel turns y over, since in SVG it points down.
func (p *picture) pixel(at point) point {
	return point{pictureRim + (at[0]/2-p.least[0]/2)*p.scale*2, pictureRim + (p.greatest[1]/2-at[1]/2)*p.scale*2}
}

func (p *picture) path(corners ...point) string {
	path := "M"
	for _, corner := range corners {
		at := p.pixel(corner)
		path += pixels(at[0]) + " " + pixels(at[1]) + " "
	}
	return path[:len(path)-1]
}

func (p *picture) outline(r region) (path string) {
	if r.corners != nil {
		return p.path(r.corners...) + "z"
	}
	for _, radius := range []float64{r.outer, r.inner} {
		if radius = math.Round(10*radius*p.scale) / 10; radius > 0 {
			path += fmt.Sprintf("%sm-%[2]s 0a%[2]s %[2]s 0 0 0 %[3]s 0a%[2]s %[2]s 0 0 0-%[3]s 0z", p.path(r.centre), pixels(radius), pixels(2*radius))
		}
	}
	return path
}

func (p *picture) write(out io.Writer) error {
	w, size := bufio.NewWriter(out), p.pixel(point{p.greatest[0], p.least[1]})
	fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0[1]f" height="%.0[2]f" viewBox="0 0 %.0[1]f %.0[2]f" fill-rule="evenodd" clip-rule="evenodd" stroke-linecap="round" stroke-linejoin="round">
<rect width="100%%" height="100%%" fill="#fff"/>
`, size[0]+pictureRim, size[1]+pictureRim)
	p.writeRegions(w)
	fmt.Fprintf(w, `<g fill="none" stroke="#1f4e9c" stroke-width=".8" stroke-opacity="%.2f">`+"\n", min(0.6, 8/math.Sqrt(float64(len(p.links)+1))))
	for _, s := range p.links {
		fmt.Fprintf(w, `<path d="%s"/>`+"\n", p.path(s.A, s.B))
	}
	fmt.Fprintln(w, "</g>")
	p.writeInput(w)
	fmt.Fprintln(w, "</svg>")
	return w.Flush()
}

// writeRegions colours by depth, and draws the top levels last and boldest.
func (p *picture) writeRegions(w *bufio.Writer) {
	palette := []string{"#26324d", "#c2344d", "#e07b1a", "#b59a00", "#2f9e5b", "#1596a8", "#3d6fd6", "#8e55c9"}
	clips, byDepth := map[int]bool{}, map[int][]region{}
	deepest := 0
	for _, r := range p.regions {
		clips[r.within], byDepth[r.depth], deepest = true, append(byDepth[r.depth], r), max(deepest, r.depth)
	}
	for _, r := range p.regions {
		if clips[r.number] {
			fmt.Fprintf(w, `<clipPath id="r%d"><path d="%s"/></clipPath>`+"\n", r.number, p.outline(r))
		}
	}
	for depth := deepest; depth >= 0; depth-- {
		colour, opacity := palette[depth%len(palette)], 0.08
		if p.tiled {
			opacity = 0.14
		}
		fmt.Fprintf(w, `<g stroke="%[1]s" stroke-width="%.2[2]f" fill="%[1]s" fill-opacity="%[3]v">`+"\n", colour, 0.6+1.8*math.Pow(0.7, float64(depth)), opacity)
		for _, r := range byDepth[depth] {
			element := `<path d="` + p.outline(r) + `" fill="none"/>`
			if r.leaf {
				element = `<path d="` + p.outline(r) + `"/>`
			}
			// Groups nest in every viewer, where clipping paths do not.
			for ; r.within > 0; r = p.regions[r.within-1] {
				element = fmt.Sprintf(`<g clip-path="url(#r%d)">%s</g>`, r.within, element)
			}
			fmt.Fprintln(w, element)
		}
		fmt.Fprintln(w, "</g>")
	}
}

func (p *picture) writeInput(w *bufio.Writer) {
	items, drawn := p.items(), map[[4]int16]bool{}
	width := min(5, max(1, 70/math.Sqrt(float64(len(items)+1))))
	if len(p.segments) > 0 {
		width = max(0.6, width/2)
	}
	fmt.Fprintf(w, `<g fill="none" stroke="#111" stroke-width="%.1f"><path d="`, width)
	for _, s := range items {
		a, b := p.pixel(s.A), p.pixel(s.B)
		key := [4]int16{int16(a[0]), int16(a[1]), int16(b[0]), int16(b[1])}
		switch {
		case drawn[key]:
			continue
		case s.A == s.B:
			fmt.Fprint(w, p.path(s.A), "h0")
		case p.boxed:
			fmt.Fprint(w, p.path(rectangle(s.A, s.B)...), "z")
		default:
			fmt.Fprint(w, p.path(s.A, s.B))
		}
		// XML parsers refuse a very long attribute.
		if drawn[key] = true; len(drawn)%1000 == 0 {
			fmt.Fprint(w, "\"/>\n<path d=\"")
		}
	}
	fmt.Fprintln(w, `"/></g>`)
}
