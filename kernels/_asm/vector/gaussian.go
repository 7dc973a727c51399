package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// gaussian sums 2^(shift − squared distance·scale) over the first n points of
// some columns. The power is a whole one, made in the exponent's bits, times a
// Taylor polynomial on [−½, ½], whose relative error is below 1e-14.
func gaussian() {
	const degree, batch = 11, 4
	constants := GLOBL("exponentials", RODATA|NOPTR)
	count := 0
	constant := func(value float64) Mem {
		for lane := range 4 {
			DATA(32*count+8*lane, U64(math.Float64bits(value)))
		}
		count++
		return constants.Offset(32 * (count - 1))
	}
	// Adding rounder leaves a whole power's biased exponent in the low bits.
	lowest, rounder := constant(-1023), constant(0x1.8p52+1023)
	var terms [degree + 1]Mem
	for k, term := 0, 1.0; k <= degree; k++ {
		terms[k] = constant(term)
		term *= math.Ln2 / float64(k+1)
	}

	TEXT("gaussian", NOSPLIT, "func(columns *float64, stride, dims, n int, query *float64, scale, shift float64) float64")
	Pragma("noescape")
	w := double
	columns, stride, left, total := load("columns"), load("stride"), load("n"), zeroed()
	Label("points")
	powers, column, query := vectors(batch, zeroed), copyOf(columns), load("query")
	repeat("column", parameter("dims"), func() {
		q := w.spread(at(query, 0))
		for i, power := range powers {
			difference := YMM()
			VSUBPD(at(column, 32*i), q, difference)
			VFMADD231PD(difference, difference, power)
		}
		ADDQ(U8(8), query)
		LEAQ(Mem{Base: column, Index: stride, Scale: 8}, column)
	})
	scale, shift := w.spread(parameter("scale")), w.spread(parameter("shift"))
	for _, power := range powers {
		VFNMADD213PD(shift, scale, power)
		VMAXPD(lowest, power, power)
	}
	CMPQ(left, U8(4*batch))
	JGE(LabelRef("full"))
	floor := YMM()
	VMOVUPD(lowest, floor)
	for i, power := range powers {
		Comment(fmt.Sprint("Lanes past the end count for nothing, from ", 4*i))
		valid := GP64()
		LEAQ(at(left, -4*i), valid)
		clamp(valid, 4)
		VBLENDVPD(w.firstLanes(valid), power, floor, power)
	}
	Label("full")
	wholes, series := vectors(batch, YMM), vectors(batch, YMM)
	each := func(step func(power, whole, sum reg.VecVirtual)) {
		for i := range powers {
			step(powers[i], wholes[i], series[i])
		}
	}
	each(func(power, whole, sum reg.VecVirtual) {
		VADDPD(rounder, power, whole)
		VSUBPD(rounder, whole, sum)
		VSUBPD(sum, power, power)
		VPSLLQ(Imm(52), whole, whole)
		VMOVUPD(terms[degree], sum)
	})
	for k := degree - 1; k >= 0; k-- {
		term := YMM()
		VMOVUPD(terms[k], term)
		each(func(power, _, sum reg.VecVirtual) { VFMADD213PD(term, power, sum) })
	}
	each(func(_, whole, sum reg.VecVirtual) { VFMADD231PD(whole, sum, total) })
	ADDQ(U32(32*batch), columns)
	SUBQ(U8(4*batch), left)
	JG(LabelRef("points"))
	w.reduce(VADDPD, total)
	Store(total.AsX(), ReturnIndex(0))
	finish()
}

// planeLoop runs body on each four columns of a plane, over all its rows.
func planeLoop(start func(weights reg.VecVirtual), body func(cell Mem, weight reg.VecVirtual), end func(weights reg.VecVirtual)) {
	cells, stride, across, groups := load("cells"), load("stride"), load("across"), load("width")
	SHRQ(Imm(2), groups)
	repeat("columns", groups, func() {
		weights, cell, down := YMM(), copyOf(cells), load("down")
		VMOVUPD(at(across, 0), weights)
		start(weights)
		repeat("rows", parameter("height"), func() {
			body(at(cell, 0), double.spread(at(down, 0)))
			ADDQ(U8(8), down)
			LEAQ(Mem{Base: cell, Index: stride, Scale: 8}, cell)
		})
		end(weights)
		ADDQ(U8(32), cells)
		ADDQ(U8(32), across)
	})
}

const planeParameters = "cells *float64, stride int, down *float64, height int, across *float64, width int"

// spreadPlane adds scale·down[i]·across[j] to each cell.
func spreadPlane() {
	TEXT("spreadPlane", NOSPLIT, "func("+planeParameters+", scale float64)")
	Pragma("noescape")
	scale, scaled := double.spread(parameter("scale")), YMM()
	planeLoop(func(weights reg.VecVirtual) { VMULPD(scale, weights, scaled) }, func(cell Mem, weight reg.VecVirtual) {
		VFMADD213PD(cell, scaled, weight)
		VMOVUPD(weight, cell)
	}, func(reg.VecVirtual) {})
	finish()
}

// gatherPlane sums down[i]·across[j] times each cell.
func gatherPlane() {
	TEXT("gatherPlane", NOSPLIT, "func("+planeParameters+") float64")
	Pragma("noescape")
	total, sum := zeroed(), YMM()
	planeLoop(func(reg.VecVirtual) { VXORPD(sum, sum, sum) }, func(cell Mem, weight reg.VecVirtual) {
		VFMADD231PD(cell, weight, sum)
	}, func(weights reg.VecVirtual) { VFMADD231PD(weights, sum, total) })
	double.reduce(VADDPD, total)
	Store(total.AsX(), ReturnIndex(0))
	finish()
}
