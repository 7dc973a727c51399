package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layouts of rays.Ray, rays.Node and rays.Leaf.
const (
	rayInverse  = 0
	rayNear     = 12
	rayFar      = 24
	rayLimit    = 36
	raySides    = 40
	rayAxes     = 64
	rayOrigin   = 88
	rayShear    = 112
	rayAlong    = 128
	rayRate     = 136
	rayOffset   = 144
	rayT        = 152
	rayTriangle = 160
	rayStretch  = 168

	nodeChildren = 192
	leafCorner   = 96
	leafIDs      = 288

	maxDepth = 64
)

// A tracer walks the tree. An entry of its stack is the distance at which the
// ray enters a box, above the box's link, so entries compare as integers.
type tracer struct {
	nearest          bool
	ray, top         Mem
	nodes, leaves    reg.Register
	link             reg.GPVirtual
	distances, found Mem // scratch
	rounding         Mem
}

func trace(name string, nearest bool, rounding Mem) {
	function(name, "func(ray, nodes *float32, leaves *float64)")
	t := tracer{nearest: nearest, ray: pointer("ray"), nodes: integer("nodes"), leaves: integer("leaves"), link: GP64(), top: Mem{Base: GP64()}}
	t.distances, t.found, t.rounding = AllocLocal(vectorSize), AllocLocal(vectorSize), rounding
	// The entry at the bottom, with its negative distance, passes every limit.
	LEAQ(AllocLocal(8*(7*maxDepth+2)), t.top.Base)
	MOVQ(I32(-1), t.top)
	XORL(t.link.As32(), t.link.As32())
	t.boxes()
	t.triangles()
	Label("done")
	finish()
}

func (t tracer) pop(again string) {
	distance := GP32()
	Label(again)
	MOVL(t.top, t.link.As32())
	MOVL(t.top.Offset(4), distance)
	SUBQ(U8(8), t.top.Base)
	CMPL(distance, t.ray.Offset(rayLimit))
	JG(LabelRef(again))
	TESTL(distance, distance)
	JS(LabelRef("done"))
}

func (t tracer) push(entry reg.GPVirtual) {
	ADDQ(U8(8), t.top.Base)
	MOVQ(entry, t.top)
	// Its turn will probably come, so start loading it.
	units, base := GP64(), GP64()
	MOVL(entry.As32(), units.As32())
	NOTL(units.As32())
	MOVQ(t.leaves, base)
	TESTL(entry.As32(), entry.As32())
	CMOVLPL(entry.As32(), units.As32())
	CMOVQPL(t.nodes, base)
	SHLQ(U8(6), units)
	for line := range 5 {
		PREFETCHT0(Mem{Base: base, Index: units, Scale: 1, Disp: 64 * line})
	}
}

func (t tracer) follow(node string) {
	TESTL(t.link.As32(), t.link.As32())
	JNS(LabelRef(node))
	JMP(LabelRef("leaf"))
}

// target returns the address that a link names, as units of 64 bytes.
func target(base reg.Register, units reg.GPVirtual) Mem {
	at := GP64()
	MOVL(units.As32(), at.As32())
	SHLQ(U8(6), at)
	ADDQ(base, at)
	return Mem{Base: at}
}

func (t tracer) boxes() {
	Label("resume")
	var inverse, near, far [3]reg.VecVirtual
	var sides [3]reg.GPVirtual
	for axis := range 3 {
		inverse[axis] = vector(VBROADCASTSS, t.ray.Offset(rayInverse+4*axis))
		near[axis] = vector(VBROADCASTSS, t.ray.Offset(rayNear+4*axis))
		far[axis] = vector(VBROADCASTSS, t.ray.Offset(rayFar+4*axis))
		sides[axis] = GP64()
		MOVQ(t.ray.Offset(raySides+8*axis), sides[axis])
	}
	start, limit := zero(), vector(VBROADCASTSS, t.ray.Offset(rayLimit))

	Label("node")
	node := target(t.nodes, t.link)
	PREFETCHT0(node.Offset(nodeChildren))
	// Floats that are not negative compare as integers, which is faster.
	slabs := func(offsets [3]reg.VecVirtual, flip bool, combine func(...Op), bound reg.VecVirtual) reg.VecVirtual {
		var at [3]reg.VecVirtual
		for axis, side := range sides {
			if flip {
				other := GP64()
				MOVQ(side, other)
				XORQ(U8(vectorSize), other)
				side = other
			}
			at[axis] = load(node.Idx(side, 1))
			VFMADD213PS(offsets[axis], inverse[axis], at[axis])
		}
		return vector(combine, vector(combine, at[0], at[1]), vector(combine, at[2], bound))
	}
	enter := slabs(near, false, VPMAXSD, start)
	missed, hits := vector(VPCMPGTD, slabs(far, true, VPMINSD, limit), enter), GP64()
	VMOVMSKPS(missed, hits.As32())
	VMOVDQU(enter, t.distances)
	XORL(U32(0xff), hits.As32())
	JZ(LabelRef("missed"))
	t.choose(node, hits)
	t.pop("missed")
	t.follow("node")
}

// choose follows the nearest child that was hit, and stacks the others with the
// second nearest on top.
func (t tracer) choose(node Mem, hits reg.GPVirtual) {
	lane, best, second, third := GP64(), t.link, GP64(), GP64()
	next := func(entry reg.GPVirtual) {
		TZCNTL(hits.As32(), lane.As32())
		MOVL(node.Offset(nodeChildren).Idx(lane, 4), entry.As32())
	}
	addDistance := func(entry reg.GPVirtual) {
		MOVL(t.distances.Idx(lane, 4), lane.As32())
		SHLQ(U8(32), lane)
		ORQ(lane, entry)
	}
	order := func(low, high reg.GPVirtual) {
		MOVQ(low, lane)
		CMPQ(low, high)
		CMOVQHI(high, low)
		CMOVQHI(lane, high)
	}
	ifMore := func(label string) {
		BLSRL(hits.As32(), hits.As32())
		JNZ(LabelRef(label))
	}
	next(best)
	ifMore("two")
	t.follow("node")

	Label("two")
	addDistance(best)
	next(second)
	addDistance(second)
	order(best, second)
	ifMore("three")
	t.push(second)
	t.follow("node")

	Label("three")
	next(third)
	addDistance(third)
	order(second, third)
	order(best, second)
	t.push(third)
	ifMore("three")
	t.push(second)
	t.follow("node")
}

// triangles is the test of Woop, Benthin and Wald on four triangles, step for
// step as in the portable twin.
func (t tracer) triangles() {
	Label("leaf")
	NOTL(t.link.As32())
	leaf := target(t.leaves, t.link)
	for line := range 5 {
		PREFETCHT0(leaf.Offset(64 * line))
	}
	var corners [3][3]reg.VecVirtual // by axis, then corner
	for _, axis := range []int{2, 0, 1} {
		column, origin := GP64(), vector(VBROADCASTSD, t.ray.Offset(rayOrigin+8*axis))
		MOVQ(t.ray.Offset(rayAxes+8*axis), column)
		for i := range 3 {
			corners[axis][i] = vector(VSUBPD, origin, load(leaf.Offset(i*leafCorner).Idx(column, 1)))
		}
		if axis < 2 {
			shear := vector(VBROADCASTSD, t.ray.Offset(rayShear+8*axis))
			stretch := vector(VBROADCASTSD, t.ray.Offset(rayStretch))
			for i, corner := range corners[axis] {
				VMULPD(stretch, corner, corner)
				VFNMADD231PD(shear, corners[2][i], corner)
			}
		}
	}
	x, y, z := corners[0], corners[1], corners[2]
	product := func(a, b reg.VecVirtual) (rounded, lost reg.VecVirtual) {
		rounded, lost = vector(VMULPD, a, b), load(a)
		VFMSUB213PD(rounded, b, lost)
		return rounded, lost
	}
	edge := func(a, b int) reg.VecVirtual {
		p, lostP := product(x[a], y[b])
		q, lostQ := product(y[a], x[b])
		return vector(VADDPD, vector(VSUBPD, q, p), vector(VSUBPD, lostQ, lostP))
	}
	u, v, w := edge(1, 2), edge(2, 0), edge(0, 1)
	const less, lessOrEqual, hitsNone = U8(1), U8(2), LabelRef("next")
	none, hits := zero(), GP64()
	negative := vector(VCMPPD, less, none, vector(VMINPD, u, vector(VMINPD, v, w)))
	positive := vector(VCMPPD, less, vector(VMAXPD, u, vector(VMAXPD, v, w)), none)
	inside := vector(VXORPS, negative, positive)
	VTESTPD(inside, inside)
	JZ(hitsNone)

	rise := vector(VMULPD, v, vector(VSUBPD, z[0], z[1]))
	VFMADD231PD(w, vector(VSUBPD, z[0], z[2]), rise)
	height := vector(VADDPD, z[0], vector(VDIVPD, vector(VADDPD, w, vector(VADDPD, u, v)), rise))
	depth := vector(VSUBPD, vector(VMINPD, z[0], vector(VMINPD, z[1], z[2])), vector(VMAXPD, z[0], vector(VMAXPD, z[1], z[2])))
	VMULPD(vector(VBROADCASTSD, t.rounding), depth, depth)
	VANDPD(vector(VCMPPD, less, vector(VMAXPD, height, vector(VSUBPD, height, none)), depth), height, height)
	at := vector(VDIVPD, vector(VBROADCASTSD, t.ray.Offset(rayAlong)), height)
	VANDPD(vector(VCMPPD, lessOrEqual, at, none), inside, inside)
	VANDPD(vector(VCMPPD, lessOrEqual, vector(VBROADCASTSD, t.ray.Offset(rayT)), at), inside, inside)
	VMOVMSKPD(inside, hits.As32())
	TESTL(hits.As32(), hits.As32())
	JZ(hitsNone)
	VMOVDQU(at, t.found)
	t.record(leaf, hits)
	t.pop("next")
	t.follow("resume")
}

// record keeps the least t, and on a tie the least triangle.
func (t tracer) record(leaf Mem, hits reg.GPVirtual) {
	lane, id, at := GP64(), GP32(), XMM()
	Label("hit")
	TZCNTL(hits.As32(), lane.As32())
	MOVL(leaf.Offset(leafIDs).Idx(lane, 4), id)
	if !t.nearest {
		MOVL(id, t.ray.Offset(rayTriangle))
		JMP(LabelRef("done"))
		return
	}
	VMOVSD(t.found.Idx(lane, 8), at)
	VUCOMISD(t.ray.Offset(rayT), at)
	JCS(LabelRef("better"))
	JHI(LabelRef("worse"))
	CMPL(id, t.ray.Offset(rayTriangle))
	JCC(LabelRef("worse"))
	Label("better")
	MOVL(id, t.ray.Offset(rayTriangle))
	VMOVSD(at, t.ray.Offset(rayT))
	VMULSD(t.ray.Offset(rayRate), at, at)
	VADDSD(t.ray.Offset(rayOffset), at, at)
	VCVTSD2SS(at, at, at)
	VMOVSS(at, t.ray.Offset(rayLimit))
	Label("worse")
	BLSRL(hits.As32(), hits.As32())
	JNZ(LabelRef("hit"))
}
