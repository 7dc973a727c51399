// A fan of triangles from one corner covers a concave polygon wrongly. Such a
// polygon is cut again by clipping ears: corners whose triangles hold no other.

package corpora

import (
	"math"
	"slices"
)

// A ringCorner is a corner of a polygon, seen along its normal.
type ringCorner struct {
	x, y   float64
	vertex int32
}

func turn(a, b, c ringCorner) float64 {
	return float64((b.x-a.x)*(c.y-a.y)) - float64((b.y-a.y)*(c.x-a.x))
}

// ring appends the corners of a fan's polygon, as they look anticlockwise.
func (m *Mesh) ring(dst []ringCorner, fan [][3]int32) []ringCorner {
	origin := m.Vertices[fan[0][0]]
	flat := func(vertex int32, along int) ringCorner {
		x, y := (along+1)%3, (along+2)%3
		return ringCorner{m.Vertices[vertex][x] - origin[x], m.Vertices[vertex][y] - origin[y], vertex}
	}
	view, largest := 0, 0.0
	for axis := range 3 {
		area := 0.0
		for _, t := range fan {
			area += turn(ringCorner{}, flat(t[1], axis), flat(t[2], axis))
		}
		if math.Abs(area) > math.Abs(largest) {
			view, largest = axis, area
		}
	}
	dst = append(dst, flat(fan[0][0], view), flat(fan[0][1], view))
	for _, t := range fan {
		dst = append(dst, flat(t[2], view))
	}
	for i := range dst {
		dst[i].x *= math.Copysign(1, largest)
	}
	return dst
}

// recut replaces a fan that folds over itself. It reports false if that takes too long.
func (m *Mesh) recut(fan [][3]int32) bool {
	ring, folded := m.ring(make([]ringCorner, 0, 8), fan), false
	for i := range fan {
		folded = folded || turn(ring[0], ring[i+1], ring[i+2]) < 0
	}
	const patience = 1 << 30 // enough for some 20,000 corners
	for at, tried, work := 0, 0, 0; folded && len(fan) > 0; at++ {
		n := len(ring)
		at %= n
		a, b, c := ring[(at+n-1)%n], ring[at], ring[(at+1)%n]
		blocks := func(p ringCorner) bool {
			work++
			differs := func(q ringCorner) bool { return p.x != q.x || p.y != q.y }
			return turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && differs(a) && differs(b) && differs(c)
		}
		// A polygon that crosses itself may have no ear, and then loses any corner.
		if tried++; tried > n || turn(a, b, c) == 0 || turn(a, b, c) > 0 && !slices.ContainsFunc(ring, blocks) {
			fan[0] = [3]int32{a.vertex, b.vertex, c.vertex}
			fan, ring, tried = fan[1:], slices.Delete(ring, at, at+1), 0
			work += n / 8
		}
		if work++; work > patience {
			return false
		}
	}
	return true
}
