package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A word kernel keeps one column of the table in scalar registers. It has no
// table of masks: it compares each letter of the text with a window of the
// query, which costs nothing beside the chain of dependent bit operations.
type word struct {
	metric metric
	slides bool // the window moves down a row with each column
}

func (w word) generate(interleave Mem) {
	name := map[bool]string{false: "column", true: "band"}[w.slides] + string(w.metric)
	function(name, "func(query, text *byte, count, size, width, top, bit, budget int) (left, unspent int)",
		name+" takes count letters of size bytes from text, and charges the rises",
		"of one diagonal, which starts at bit, to the budget until that is negative.",
		"The first window starts top letters before the query.",
		"The caller owes at least one letter, and width readable letters in each window.")
	window, text, count := param("query"), param("text"), param("count")
	bit, budget := param("bit"), param("budget")
	state := map[int]GPVirtual{vp: GP64(), vn: GP64(), d0: GP64(), eq: GP64()}
	top := param("top")
	MOVQ(I32(-1), state[vp])
	SHLXQ(top, state[vp], state[vp])
	IMULQ(param("size"), top)
	SUBQ(top, window)
	if w.metric != indel {
		MOVQ(state[vp], state[vn])
		NOTQ(state[vn])
	}
	if w.metric == osa {
		XORL(state[d0].As32(), state[d0].As32())
		XORL(state[eq].As32(), state[eq].As32())
	}
	order := loadVector(interleave)
	loop := func(size, width int) string { return fmt.Sprintf("size%dwidth%d", size, width) }
	form := param("size")
	ADDQ(param("width"), form)
	forms := [][2]int{{1, 32}, {1, 64}, {4, 32}, {4, 64}}
	for _, f := range forms[1:] {
		CMPQ(form, U8(f[0]+f[1]))
		JE(LabelRef(loop(f[0], f[1])))
	}
	for i, f := range forms {
		size, width := f[0], f[1]
		Label(loop(size, width))
		w.advance(state, compare(window, text, size, width, order), bit, budget)
		JS(LabelRef("done"))
		if w.slides {
			ADDQ(U8(size), window)
		} else {
			INCQ(bit)
		}
		ADDQ(U8(size), text)
		DECQ(count)
		JNZ(LabelRef(loop(size, width)))
		if i < len(forms)-1 {
			JMP(LabelRef("done"))
		}
	}
	Label("done")
	Store(count, Return("left"))
	Store(budget, Return("unspent"))
	VZEROUPPER()
	RET()
}

// compare returns a bit for each of the window's letters that is text's first.
func compare(window, text Register, size, width int, order VecVirtual) GPVirtual {
	letter := YMM()
	if size == 1 {
		VPBROADCASTB(Mem{Base: text}, letter)
	} else {
		VPBROADCASTD(Mem{Base: text}, letter)
	}
	half := func(first int) GPVirtual {
		at := func(i int) Mem { return Mem{Base: window, Disp: first*size + 32*i} }
		pair := func(i int) VecVirtual {
			return apply(VPACKSSDW, apply(VPCMPEQD, at(i+1), letter), apply(VPCMPEQD, at(i), letter))
		}
		bits := GP64()
		if size == 1 {
			VPMOVMSKB(apply(VPCMPEQB, at(0), letter), bits.As32())
		} else {
			VPMOVMSKB(apply(VPERMD, apply(VPACKSSWB, pair(2), pair(0)), order), bits.As32())
		}
		return bits
	}
	match := half(0)
	if width == 64 {
		high := half(32)
		SHLQ(U8(32), high)
		ORQ(high, match)
	}
	return match
}

// scalar returns op(x, y) in a new register.
func scalar(op func(x, y Op), x, y Op) GPVirtual {
	result := GP64()
	MOVQ(y, result)
	op(x, result)
	return result
}

// without returns x &^ y.
func without(x, y Op) GPVirtual {
	result := GP64()
	ANDNQ(x, y, result)
	return result
}

// advance moves on by a column, and sets the sign flag by the budget.
func (w word) advance(state map[int]GPVirtual, match GPVirtual, bit, budget Register) {
	if w.metric == indel {
		if w.slides {
			BTRQ(U8(63), match) // so that the last bit stays set, for the shift to copy
		}
		rest := without(state[vp], match)
		ANDQ(state[vp], match)
		ADDQ(match, state[vp])
		rose := scalar(ANDQ, state[vp], rest)
		ORQ(rest, state[vp])
		if w.slides {
			SARQ(U8(1), state[vp])
		}
		BTQ(bit, rose)
		SBBQ(U8(0), budget)
		return
	}
	if w.metric == osa {
		var swapped GPVirtual
		if w.slides {
			SHRQ(U8(1), state[eq])
			swapped = without(scalar(ANDQ, state[eq], scalar(ADDQ, match, match)), state[d0])
		} else {
			swapped = without(match, state[d0])
			ADDQ(swapped, swapped)
			ANDQ(state[eq], swapped)
		}
		MOVQ(match, state[eq])
		ORQ(swapped, match)
	}
	sum := scalar(ANDQ, state[vp], match)
	ADDQ(state[vp], sum)
	level := scalar(ORQ, state[vp], match)
	ORQ(sum, level)
	ANDNQ(level, state[vn], level)
	var fell, xv GPVirtual
	if w.slides {
		ORQ(state[vn], match)
		XORQ(state[vp], sum)
		ORQ(match, sum)
		fell, xv = scalar(ANDQ, sum, state[vp]), scalar(func(_, r Op) { SHRQ(U8(1), r) }, nil, sum)
	} else {
		fell = scalar(XORQ, sum, without(state[vp], match))
		xv = scalar(ORQ, state[vn], match)
		sum = scalar(ORQ, fell, xv)
		ADDQ(level, level)
	}
	ANDNQ(level, xv, state[vp])
	ORQ(fell, state[vp])
	ANDNQ(xv, level, state[vn])
	if w.metric == osa {
		MOVQ(sum, state[d0])
	}
	BTQ(bit, sum)
	ADCQ(I8(-1), budget)
}
