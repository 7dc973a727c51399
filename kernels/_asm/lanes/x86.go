package main

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

// x86 emits AVX2, with a register for each block, or AVX-512, with one for both.
// A match is two byte shuffles: a letter equals the query's where both its
// halves do, so a table row is 16 masks for the low half and 16 for the high.
type x86 struct {
	*build.Context
	wide      bool
	constants map[string]operand.Mem

	job, pair reg.GPVirtual
	variables []reg.VecVirtual
	pointers  [][]reg.GPVirtual // by cursor; a cursor on words has two
	loops     []x86Loop
	labels    int
}

type x86Loop struct {
	counter reg.GPVirtual
	end     operand.LabelRef
}

func newX86() *x86 {
	return &x86{Context: build.NewContext(), constants: map[string]operand.Mem{}}
}

func (x *x86) source() ([]byte, error) {
	file, err := x.Result()
	if err != nil {
		return nil, err
	}
	file.Includes = append(file.Includes, "go_asm.h")
	if err := pass.Compile.Execute(file); err != nil {
		return nil, err
	}
	return printer.NewGoAsm(printer.Config{Name: generator}).Print(file)
}

func (x *x86) chains() int {
	if x.wide {
		return 1
	}
	return 2
}

func (x *x86) vector() reg.VecVirtual {
	if x.wide {
		return x.ZMM()
	}
	return x.YMM()
}

func (x *x86) jobField(name string) operand.Mem {
	return operand.Mem{Symbol: operand.Symbol{Name: "job_" + name}, Base: x.job}
}

func (x *x86) label() operand.LabelRef {
	x.labels++
	return operand.LabelRef(fmt.Sprintf("label%d", x.labels))
}

func (x *x86) kernel(name string, body func()) {
	x.Function(name)
	x.Attributes(attr.NOSPLIT)
	x.SignatureExpr("func(j *struct{})")
	x.job, x.pair, x.labels = x.GP64(), x.GP64(), 0
	x.Load(x.Param("j"), x.job)
	x.XORQ(x.pair, x.pair)
	x.repeat("pairs", func() {
		body()
		x.INCQ(x.pair)
	})
	x.VZEROUPPER()
	x.RET()
}

func (x *x86) scope(body func()) { body() }

func (x *x86) repeat(field string, body func()) {
	loop, top := x86Loop{x.GP64(), x.label()}, x.label()
	x.MOVQ(x.jobField(field), loop.counter)
	x.TESTQ(loop.counter, loop.counter)
	x.JZ(loop.end)
	x.Label(string(top))
	x.loops = append(x.loops, loop)
	body()
	x.loops = x.loops[:len(x.loops)-1]
	x.DECQ(loop.counter)
	x.JNZ(top)
	x.Label(string(loop.end))
}

func (x *x86) leaveIfZero(every int, e *expr) {
	loop, stay := x.loops[len(x.loops)-1], x.label()
	x.TESTQ(operand.U32(every-1), loop.counter)
	x.JNZ(stay)
	v := x.register(e)
	if x.wide {
		k := x.K()
		x.VPTESTMQ(v, v, k)
		x.KORTESTB(k, k)
	} else {
		x.VPTEST(v, v)
	}
	x.JZ(loop.end)
	x.Label(string(stay))
}

func (x *x86) cursor(r region) *cursor {
	p := x.GP64()
	pointers := []reg.GPVirtual{p}
	switch r {
	case words:
		starts := x.GP64()
		pointers = append(pointers, x.GP64())
		x.LEAQ(x.jobField("rows"), starts)
		for block, p := range pointers {
			x.MOVL(operand.Mem{Base: starts, Index: x.pair, Scale: 8, Disp: 4 * block}, p.As32())
			x.SHLQ(operand.U8(5), p)
			x.ADDQ(x.jobField("data"), p)
		}
	case margins:
		x.MOVQ(x.pair, p)
		x.SHLQ(operand.U8(6), p)
		x.ADDQ(x.jobField("margins"), p)
	case carries:
		x.MOVQ(x.jobField("carries"), p)
	case tables:
		x.MOVQ(x.jobField("tables"), p)
	case depths:
		x.LEAQ(x.jobField("depths"), p)
	default:
		name, index := planeField(r)
		x.MOVQ(x.jobField(name).Offset(index*sliceBytes), p)
	}
	x.pointers = append(x.pointers, pointers)
	return &cursor{r, len(x.pointers) - 1}
}

func (x *x86) advance(c *cursor, rows int) {
	for _, p := range x.pointers[c.id] {
		x.ADDQ(operand.I32(rows*rowBytes(c.region)), p)
	}
}

func (x *x86) address(c *cursor, row, block int) operand.Mem {
	if c.region == words {
		return operand.Mem{Base: x.pointers[c.id][block], Disp: 32 * row}
	}
	return operand.Mem{Base: x.pointers[c.id][0], Disp: row*rowBytes(c.region) + 32*block}
}

func (x *x86) move(from, to operand.Op) {
	if x.wide {
		x.VMOVDQU64(from, to)
	} else {
		x.VMOVDQU(from, to)
	}
}

// logic picks between the two names of a bitwise instruction.
func (x *x86) logic(avx2 func(b, a, dst operand.Op), avx512 func(...operand.Op)) func(...operand.Op) {
	if x.wide {
		return avx512
	}
	return func(ops ...operand.Op) { avx2(ops[0], ops[1], ops[2]) }
}

func (x *x86) store(c *cursor, row, chain int, e *expr) {
	x.move(x.register(e), x.address(c, row, chain))
}

func (x *x86) table(c *cursor) *table {
	t := &table{len(x.variables)}
	for half := range 2 {
		v, from := x.vector(), x.address(c, 0, 0).Offset(16*half)
		if x.wide {
			x.VBROADCASTI32X4(from, v)
		} else {
			x.VBROADCASTI128(from, v)
		}
		x.variables = append(x.variables, v)
	}
	return t
}

func (x *x86) let(e *expr) *expr {
	v := &expr{op: opVariable, id: len(x.variables)}
	x.variables = append(x.variables, x.vector())
	x.set(v, e)
	return v
}

func (x *x86) set(variable, e *expr) { x.compute(e, x.variables[variable.id]) }

// repeated returns read-only memory that holds pattern over and over.
func (x *x86) repeated(name string, pattern ...byte) operand.Mem {
	if _, ok := x.constants[name]; !ok {
		x.constants[name] = x.StaticGlobal(name)
		x.DataAttributes(attr.RODATA | attr.NOPTR)
		for eight := range slices.Chunk(slices.Repeat(pattern, 64/len(pattern)), 8) {
			x.AppendDatum(operand.String(eight))
		}
	}
	return x.constants[name]
}

// inMemory reports whether e can be an instruction's memory operand.
func (x *x86) inMemory(e *expr) bool {
	return e.op == opConstant && e.value != 0 || e.op == opLoad && !(x.wide && e.at.region == words)
}

func (x *x86) operand(e *expr) operand.Op {
	switch {
	case !x.inMemory(e):
		return x.register(e)
	case e.op == opLoad:
		return x.address(e.at, e.row, e.chain)
	}
	return x.repeated(fmt.Sprintf("all%02x", e.value), e.value)
}

func (x *x86) register(e *expr) reg.VecVirtual {
	if e.op == opVariable {
		return x.variables[e.id]
	}
	v := x.vector()
	x.compute(e, v)
	return v
}

func (x *x86) compute(e *expr, dst reg.VecVirtual) {
	if x.wide && x.ternary(e, dst) {
		return
	}
	switch e.op {
	case opVariable, opConstant, opLoad:
		x.fetch(e, dst)
	case opField:
		x.VPBROADCASTB(x.jobField(e.field), dst)
	case opSplat:
		x.VPBROADCASTB(x.address(e.at, 0, 0), dst)
	case opMatch:
		low, high := x.lookUpHalves(e.a, x.variables[e.table.id], x.variables[e.table.id+1])
		x.logic(x.VPAND, x.VPANDQ)(low, high, dst)
	case opCount:
		counts := x.vector()
		x.move(x.repeated("bitCounts", 0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4), counts)
		low, high := x.lookUpHalves(e.a, counts, counts)
		x.VPADDB(low, high, dst)
	case opDouble:
		a := x.register(e.a)
		x.VPADDB(a, a, dst)
	case opHalve:
		x.shiftRight(x.register(e.a), 1, dst)
	case opTopBit, opEqual:
		x.compare(e, dst)
	default:
		x.binary(e, dst)
	}
}

func (x *x86) fetch(e *expr, dst reg.VecVirtual) {
	switch {
	case e.op == opVariable || x.inMemory(e):
		x.move(x.operand(e), dst)
	case e.op == opConstant:
		x.logic(x.VPXOR, x.VPXORQ)(dst, dst, dst)
	default:
		x.VBROADCASTI64X4(x.address(e.at, e.row, 0), dst)
		x.VINSERTI64X4(operand.U8(1), x.address(e.at, e.row, 1), dst, dst)
	}
}

// shiftRight shifts bytes, which x86 can only do as halves of 16-bit words.
func (x *x86) shiftRight(a reg.VecVirtual, bits uint8, dst reg.VecVirtual) {
	x.VPSRLW(operand.U8(bits), a, dst)
	x.logic(x.VPAND, x.VPANDQ)(x.operand(constant(0xff>>bits)), dst, dst)
}

func (x *x86) lookUpHalves(e *expr, lowTable, highTable reg.VecVirtual) (low, high reg.VecVirtual) {
	a := x.register(e)
	low, high = x.vector(), x.vector()
	x.shiftRight(a, 4, high)
	x.logic(x.VPAND, x.VPANDQ)(x.operand(constant(0x0f)), a, low)
	x.VPSHUFB(low, lowTable, low)
	x.VPSHUFB(high, highTable, high)
	return low, high
}

func (x *x86) compare(e *expr, dst reg.VecVirtual) {
	switch k := x.K(); {
	case e.op == opEqual && x.wide:
		x.VPCMPEQB(x.operand(e.a), x.register(e.b), k)
		x.VPMOVM2B(k, dst)
	case e.op == opEqual:
		x.VPCMPEQB(x.operand(e.a), x.register(e.b), dst)
	case x.wide:
		x.VPMOVB2M(x.register(e.a), k)
		x.VPMOVM2B(k, dst)
	default:
		x.VPCMPGTB(x.operand(e.a), x.register(constant(0)), dst)
	}
}

func (x *x86) binary(e *expr, dst reg.VecVirtual) {
	emit := map[op]func(...operand.Op){
		opAnd: x.logic(x.VPAND, x.VPANDQ), opOr: x.logic(x.VPOR, x.VPORQ), opXor: x.logic(x.VPXOR, x.VPXORQ),
		opAndNot: x.logic(x.VPANDN, x.VPANDNQ), opAdd: x.VPADDB, opSub: x.VPSUBB, opSubFloor: x.VPSUBUSB,
	}[e.op]
	first, second := e.a, e.b
	if e.op == opAndNot {
		first, second = second, first
	}
	a := x.register(first)
	emit(x.operand(second), a, dst)
}

// ternary computes a tree of logic on three inputs with one instruction, and
// reports whether e is such a tree.
func (x *x86) ternary(e *expr, dst reg.VecVirtual) bool {
	var inputs []*expr
	var truth func(e *expr) byte
	truth = func(e *expr) byte {
		switch e.op {
		case opAnd:
			return truth(e.a) & truth(e.b)
		case opOr:
			return truth(e.a) | truth(e.b)
		case opXor:
			return truth(e.a) ^ truth(e.b)
		case opAndNot:
			return truth(e.a) &^ truth(e.b)
		}
		if !slices.Contains(inputs, e) {
			inputs = append(inputs, e)
		}
		return []byte{0xf0, 0xcc, 0xaa}[slices.Index(inputs, e)%3]
	}
	function := truth(e)
	if len(inputs) != 3 {
		return false
	}
	// The instruction overwrites its first input, and dst may be another.
	result := x.vector()
	x.compute(inputs[0], result)
	second := x.register(inputs[1])
	x.VPTERNLOGQ(operand.U8(function), x.operand(inputs[2]), second, result)
	x.move(result, dst)
	return true
}
