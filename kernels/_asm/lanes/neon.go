package main

import (
	"fmt"
	"strings"
)

// neon emits arm64 assembly, with two registers for each block. Its tables are
// those of x86. A register is held to the end of the scope that took it.
type neon struct {
	text             strings.Builder
	vectors, scalars int // how many are taken
	loops            []neonLoop
	labels           int
}

type neonLoop struct{ counter, end int }

// R0 is the job and R1 the number of the pair; R2 and R3 are scratch.
const neonFirstFree = 4

func (n *neon) emit(format string, args ...any) { fmt.Fprintf(&n.text, "\t"+format+"\n", args...) }

func (n *neon) source() ([]byte, error) {
	return []byte(header + "#include \"go_asm.h\"\n#include \"textflag.h\"\n" + n.text.String()), nil
}

func (n *neon) chains() int { return 4 }

func take(taken *int, most int) int {
	if *taken++; *taken > most {
		panic("the kernel needs more registers than arm64 has")
	}
	return *taken - 1
}

func (n *neon) vector() int { return take(&n.vectors, 32) }
func (n *neon) scalar() int { return take(&n.scalars, 16) }

func (n *neon) label() int {
	n.labels++
	return n.labels
}

func (n *neon) place(label int) { fmt.Fprintf(&n.text, "\nlabel%d:\n", label) }

func (n *neon) kernel(name string, body func()) {
	fmt.Fprintf(&n.text, "\n// func %s(j *job)\nTEXT ·%[1]s(SB), NOSPLIT, $0-8\n", name)
	n.scalars, n.labels = neonFirstFree, 0
	n.emit("MOVD j+0(FP), R0")
	n.emit("MOVD $0, R1")
	n.repeat("pairs", func() {
		body()
		n.emit("ADD $1, R1")
	})
	n.emit("RET")
}

func (n *neon) scope(body func()) {
	vectors, scalars := n.vectors, n.scalars
	body()
	n.vectors, n.scalars = vectors, scalars
}

func (n *neon) repeat(field string, body func()) {
	n.scope(func() {
		loop, top := neonLoop{n.scalar(), n.label()}, n.label()
		n.emit("MOVD job_%s(R0), R%d", field, loop.counter)
		n.emit("CBZ R%d, label%d", loop.counter, loop.end)
		n.place(top)
		n.loops = append(n.loops, loop)
		body()
		n.loops = n.loops[:len(n.loops)-1]
		n.emit("SUB $1, R%d", loop.counter)
		n.emit("CBNZ R%d, label%d", loop.counter, top)
		n.place(loop.end)
	})
}

func (n *neon) leaveIfZero(every int, e *expr) {
	loop, stay := n.loops[len(n.loops)-1], n.label()
	n.emit("TST $%d, R%d", every-1, loop.counter)
	n.emit("BNE label%d", stay)
	n.scope(func() {
		v := n.register(e)
		n.emit("VMOV V%d.D[0], R2", v)
		n.emit("VMOV V%d.D[1], R3", v)
	})
	n.emit("ORR R3, R2")
	n.emit("CBZ R2, label%d", loop.end)
	n.place(stay)
}

func (n *neon) cursor(r region) *cursor {
	p := n.scalar()
	switch r {
	case words:
		n.emit("MOVD job_data(R0), R2")
		n.emit("ADD R1<<3, R0, R3")
		for block, p := range []int{p, n.scalar()} {
			n.emit("MOVWU (job_rows+%d)(R3), R%d", 4*block, p)
			n.emit("ADD R%d<<5, R2, R%[1]d", p)
		}
	case margins:
		n.emit("MOVD job_margins(R0), R%d", p)
		n.emit("ADD R1<<6, R%d", p)
	case carries:
		n.emit("MOVD job_carries(R0), R%d", p)
	case tables:
		n.emit("MOVD job_tables(R0), R%d", p)
	case depths:
		n.emit("ADD $job_depths, R0, R%d", p)
	default:
		name, index := planeField(r)
		n.emit("MOVD (job_%s+%d)(R0), R%d", name, index*sliceBytes, p)
	}
	return &cursor{r, p}
}

func (n *neon) advance(c *cursor, rows int) {
	n.emit("ADD $%d, R%d", rows*rowBytes(c.region), c.id)
	if c.region == words {
		n.emit("ADD $%d, R%d", rows*rowBytes(c.region), c.id+1)
	}
}

func (n *neon) address(c *cursor, row, chain int) string {
	if c.region == words {
		return fmt.Sprintf("%d(R%d)", 32*row+16*(chain%2), c.id+chain/2)
	}
	return fmt.Sprintf("%d(R%d)", row*rowBytes(c.region)+16*chain, c.id)
}

func (n *neon) store(c *cursor, row, chain int, e *expr) {
	n.scope(func() { n.emit("FMOVQ F%d, %s", n.register(e), n.address(c, row, chain)) })
}

func (n *neon) table(c *cursor) *table {
	t := &table{n.vector()}
	n.emit("FLDPQ %s, (F%d, F%d)", n.address(c, 0, 0), t.id, n.vector())
	return t
}

func (n *neon) let(e *expr) *expr {
	v := &expr{op: opVariable, id: n.vector()}
	n.set(v, e)
	return v
}

func (n *neon) set(variable, e *expr) { n.scope(func() { n.compute(e, variable.id) }) }

func (n *neon) register(e *expr) int {
	if e.op != opVariable {
		e = n.let(e)
	}
	return e.id
}

func (n *neon) three(name string, a, b, dst int) {
	n.emit("%s V%d.B16, V%d.B16, V%d.B16", name, b, a, dst)
}

// encoded emits an instruction that Go's assembler has no name for.
func (n *neon) encoded(name string, opcode, a, b, dst int) {
	n.emit("WORD $%#08x // %s, into V%d", opcode|b<<16|a<<5|dst, name, dst)
}

func (n *neon) compute(e *expr, dst int) {
	switch e.op {
	case opVariable:
		n.emit("VMOV V%d.B16, V%d.B16", e.id, dst)
	case opConstant:
		n.emit("VMOVI $%d, V%d.B16", e.value, dst)
	case opField:
		n.emit("MOVBU job_%s(R0), R2", e.field)
		n.emit("VDUP R2, V%d.B16", dst)
	case opSplat:
		n.emit("VLD1R (R%d), [V%d.B16]", e.at.id, dst)
	case opLoad:
		n.emit("FMOVQ %s, F%d", n.address(e.at, e.row, e.chain), dst)
	case opMatch:
		letters := n.let(e.a)
		low, high := n.register(and(letters, constant(0x0f))), letters.id
		n.emit("VUSHR $4, V%d.B16, V%[1]d.B16", high)
		n.emit("VTBL V%d.B16, [V%d.B16], V%[1]d.B16", low, e.table.id)
		n.emit("VTBL V%d.B16, [V%d.B16], V%[1]d.B16", high, e.table.id+1)
		n.three("VAND", low, high, dst)
	case opDouble:
		a := n.register(e.a)
		n.three("VADD", a, a, dst)
	case opHalve:
		n.emit("VUSHR $1, V%d.B16, V%d.B16", n.register(e.a), dst)
	case opCount:
		n.emit("VCNT V%d.B16, V%d.B16", n.register(e.a), dst)
	case opTopBit:
		n.encoded("CMLT zero", 0x4e20a800, n.register(e.a), 0, dst)
	case opAndNot:
		n.encoded("BIC", 0x4e601c00, n.register(e.a), n.register(e.b), dst)
	case opSubFloor:
		n.encoded("UQSUB", 0x6e202c00, n.register(e.a), n.register(e.b), dst)
	default:
		names := map[op]string{opAnd: "VAND", opOr: "VORR", opXor: "VEOR", opAdd: "VADD", opSub: "VSUB", opEqual: "VCMEQ"}
		n.three(names[e.op], n.register(e.a), n.register(e.b), dst)
	}
}
