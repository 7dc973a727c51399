// Package spread emits the AVX2 that copies a number into every lane.
package spread

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Bytes returns a vector with the low byte of a 32-bit register in every byte.
func Bytes(scalar reg.Register) reg.VecVirtual { return broadcast(build.VPBROADCASTB, scalar) }

// Words returns a vector with a 32-bit register in every 32 bits.
func Words(scalar reg.Register) reg.VecVirtual { return broadcast(build.VPBROADCASTD, scalar) }

// Number returns a 32-bit register that holds value.
func Number(value uint32) reg.Register {
	scalar := build.GP32()
	build.MOVL(operand.U32(value), scalar)
	return scalar
}

func broadcast(instruction func(...operand.Op), scalar reg.Register) reg.VecVirtual {
	v := build.YMM()
	build.VMOVD(scalar, v.AsX())
	instruction(v.AsX(), v)
	return v
}
