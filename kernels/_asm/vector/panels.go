package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A panel holds 64 bytes for each dimension: one coordinate of each point.
const (
	panelStep = 64
	stage     = 8 // dimensions between two looks at the bound
	tileRows  = 6
	boxDims   = 8
)

// partial sums the listed panels in stages, leaving each once all its lanes
// have passed the bound, and stops at the first that has a lane within it.
func partial(n norm) {
	TEXT("partial"+string(n), NOSPLIT, "func(panels *float32, dims int, list *int32, count int, query *float32, bound float32, keys *[16]float32) (at int)")
	Pragma("noescape")
	w := single
	panels, dims, list, count, query := load("panels"), load("dims"), load("list"), load("count"), load("query")
	bound, magnitude, join, i := w.spread(parameter("bound")), w.magnitudeMask(), n.join(w), zero()
	locate := func(index reg.Register) reg.GPVirtual {
		panel := GP64()
		MOVL(Mem{Base: list, Index: index, Scale: 4}, panel.As32())
		IMULQ(dims, panel)
		SHLQ(Imm(6), panel)
		ADDQ(panels, panel)
		return panel
	}
	Label("panel")
	later := GP64()
	LEAQ(at(i, 2), later)
	CMPQ(later, count)
	CMOVQGE(i, later)
	ahead := locate(later)
	for line := range 2 * stage {
		PREFETCHT0(at(ahead, 64*line))
	}
	panel, sums, dim := locate(i), vectors(4, zeroed), zero()
	Label("stage")
	for k := range stage {
		q := w.spread(Mem{Base: query, Index: dim, Scale: 4, Disp: 4 * k})
		for half := range 2 {
			difference := YMM()
			VSUBPS(at(panel, panelStep*k+32*half), q, difference)
			n.fold(w, difference, magnitude, sums[2*(k%2)+half])
		}
	}
	low, high, least, within := YMM(), YMM(), YMM(), GP32()
	join(sums[2], sums[0], low)
	join(sums[3], sums[1], high)
	VMINPS(low, high, least)
	VCMPPS(atMost, bound, least, least)
	VMOVMSKPS(least, within)
	TESTL(within, within)
	JE(LabelRef("next"))
	ADDQ(U32(panelStep*stage), panel)
	ADDQ(U8(stage), dim)
	CMPQ(dim, dims)
	JL(LabelRef("stage"))
	keys := load("keys")
	VMOVUPS(low, at(keys, 0))
	VMOVUPS(high, at(keys, 32))
	JMP(LabelRef("done"))
	Label("next")
	INCQ(i)
	CMPQ(i, count)
	JL(LabelRef("panel"))
	Label("done")
	Store(i, ReturnIndex(0))
	finish()
}

// boxKeys measures the sums of squares from a query to groups of eight boxes.
func boxKeys() {
	TEXT("boxKeys", NOSPLIT, "func(boxes *float32, groups int, query *[8]float32, keys *float32)")
	Pragma("noescape")
	boxes, query, keys := load("boxes"), load("query"), load("keys")
	var q [boxDims]reg.VecVirtual
	for k := range q {
		q[k] = single.spread(at(query, 4*k))
	}
	repeat("group", parameter("groups"), func() {
		sum := zeroed()
		for k := range q {
			nearest := YMM()
			VMAXPS(at(boxes, 64*k), q[k], nearest)
			VMINPS(at(boxes, 64*k+32), nearest, nearest)
			VSUBPS(q[k], nearest, nearest)
			VFMADD231PS(nearest, nearest, sum)
		}
		VMOVUPS(sum, at(keys, 0))
		ADDQ(U32(64*boxDims), boxes)
		ADDQ(U8(32), keys)
	})
	finish()
}

// multiply forms the products of six rows with each panel in turn, added to
// the panel's start values, until one is at most its row's threshold.
func multiply(w width) {
	w.function("multiply", "func(panels, starts *float%[1]d, count, dims int, rows *float%[1]d, stride int, thresholds, tile *float%[1]d) (at int)")
	panel, starts, stride, thresholds, i := load("panels"), load("starts"), load("stride"), load("thresholds"), zero()
	IMUL3Q(U32(w.bytes), stride, stride)
	Label("panel")
	sums := vectors(2*tileRows, YMM)
	for k, sum := range sums {
		VMOVUPS(at(starts, 32*(k%2)), sum)
	}
	upper, lower := load("rows"), GP64()
	LEAQ(Mem{Base: upper, Index: stride, Scale: 2}, lower)
	ADDQ(stride, lower)
	repeat("dimension", parameter("dims"), func() {
		left, right := YMM(), YMM()
		VMOVUPS(at(panel, 0), left)
		VMOVUPS(at(panel, 32), right)
		for row := range tileRows {
			from := at([]reg.Register{upper, lower}[row/3], 0)
			if row%3 > 0 {
				from = from.Idx(stride, uint8(row%3))
			}
			x := w.spread(from)
			w.mulAdd(left, x, sums[2*row])
			w.mulAdd(right, x, sums[2*row+1])
		}
		ADDQ(U8(panelStep), panel)
		ADDQ(U8(w.bytes), upper)
		ADDQ(U8(w.bytes), lower)
	})
	within, bits := zeroed(), GP32()
	for row := range tileRows {
		least := YMM()
		w.min(sums[2*row], sums[2*row+1], least)
		w.compare(atMost, w.spread(at(thresholds, row*w.bytes)), least, least)
		VORPS(least, within, within)
	}
	VMOVMSKPS(within, bits)
	TESTL(bits, bits)
	JNE(LabelRef("store"))
	ADDQ(U8(panelStep), starts)
	INCQ(i)
	CMPQ(i, parameter("count"))
	JL(LabelRef("panel"))
	Label("store")
	tile := load("tile")
	for k, sum := range sums {
		VMOVUPS(sum, at(tile, 32*k))
	}
	Store(i, ReturnIndex(0))
	finish()
}
