// Edit generates the AVX2 kernels of package edit.
package main

//go:generate go run . -out ../../edit/edit_amd64.s -stubs ../../edit/edit_amd64.go -pkg edit

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func main() {
	counting := GLOBL("counting", RODATA|NOPTR)
	for i := range 8 {
		DATA(4*i, U32(i))
	}
	interleave := GLOBL("interleave", RODATA|NOPTR)
	for i := range 8 {
		DATA(4*i, U32(i/2+i%2*4))
	}
	for _, m := range []metric{levenshtein, osa, indel} {
		word{metric: m}.generate(interleave)
		word{metric: m, slides: true}.generate(interleave)
		waves{metric: m, size: 1}.generate(counting)
		waves{metric: m, size: 4}.generate(counting)
		strip{metric: m}.generate()
		strip{metric: m, narrow: true}.generate()
		strip{metric: m, record: true}.generate()
	}
	asciiMasks()
	advanceChain()
	greatest()
	decodePairs()
	missPieces()
	firstPiece()
	Generate()
}

// function starts a kernel. It takes a struct by the address of its first field.
func function(name, signature string, doc ...string) {
	TEXT(name, NOSPLIT, signature)
	Doc(doc...)
	Pragma("noescape")
}

func param(name string) GPVirtual {
	r := GP64()
	Load(Param(name), r)
	return r
}

// constants holds each number that broadcast has put in memory.
var constants = map[uint32]Mem{}

func broadcast(value uint32) VecVirtual {
	if _, ok := constants[value]; !ok {
		constants[value] = ConstData(fmt.Sprintf("x%X", value), U32(value))
	}
	vector := YMM()
	VPBROADCASTD(constants[value], vector)
	return vector
}

// apply returns op(x, y) in a new register; x may be in memory.
func apply(op func(...Op), x, y Op) VecVirtual {
	result := YMM()
	op(x, y, result)
	return result
}

// three adapts an instruction that has only one form.
func three(op func(x, y, z Op)) func(...Op) { return func(ops ...Op) { op(ops[0], ops[1], ops[2]) } }

func or(x, y Op) VecVirtual  { return apply(three(VPOR), x, y) }
func and(x, y Op) VecVirtual { return apply(three(VPAND), x, y) }
func xor(x, y Op) VecVirtual { return apply(three(VPXOR), x, y) }
func add(x, y Op) VecVirtual { return apply(VPADDQ, x, y) }

// andNot returns x &^ y.
func andNot(x, y Op) VecVirtual { return apply(three(VPANDN), x, y) }

func loadVector(m Mem) VecVirtual {
	v := YMM()
	VMOVDQU(m, v)
	return v
}
