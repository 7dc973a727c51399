package main

import (
	"fmt"
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const chainWords = 4

// advanceChain has a loop for each size of letter, over the whole chain or its lower half.
func advanceChain() {
	function("advanceChain", "func(c, masks *uint64, text *byte, count, size int, half bool)",
		"advanceChain is the loop of advance. The caller owes at least one letter.")
	text, size, end := param("text"), param("size"), AllocLocal(8)
	last := param("count")
	IMULQ(size, last)
	ADDQ(text, last)
	MOVQ(last, end)
	form := GP64()
	Load(Param("half"), form.As8())
	MOVBLZX(form.As8(), form.As32())
	ADDQ(size, form)
	masks, state := param("masks"), param("c")
	var words [chainWords]GPVirtual
	for i := range words {
		words[i] = GP64()
		MOVQ(Mem{Base: state, Disp: 8 * i}, words[i])
	}
	forms := [][2]int{{1, 0}, {1, 1}, {4, 0}, {4, 1}}
	loop := func(f [2]int) string { return fmt.Sprintf("size%dhalf%d", f[0], f[1]) }
	for _, f := range forms[1:] {
		CMPQ(form, U8(f[0]+f[1]))
		JE(LabelRef(loop(f)))
	}
	for i, f := range forms {
		Label(loop(f))
		row := GP64()
		if f[0] == 1 {
			MOVBLZX(Mem{Base: text}, row.As32())
		} else {
			MOVL(Mem{Base: text}, row.As32())
		}
		SHLQ(U8(bits.TrailingZeros(wordsSize)), row)
		first := f[1] * chainWords / 2
		addMatches(words[first:], Mem{Base: masks, Index: row, Scale: 1, Disp: 8 * first})
		ADDQ(U8(f[0]), text)
		CMPQ(text, end)
		JNE(LabelRef(loop(f)))
		if i < len(forms)-1 {
			JMP(LabelRef("done"))
		}
	}
	Label("done")
	state = param("c")
	for i, word := range words {
		MOVQ(word, Mem{Base: state, Disp: 8 * i})
	}
	RET()
}

// addMatches moves words on by a column. Nothing may touch the flags between the additions.
func addMatches(words []GPVirtual, masks Mem) {
	var kept, rest [chainWords]GPVirtual
	for i, word := range words {
		kept[i] = scalar(ANDQ, word, masks.Offset(8*i))
		rest[i] = without(word, kept[i])
	}
	ADDQ(kept[0], words[0])
	for i := 1; i < len(words); i++ {
		ADCQ(kept[i], words[i])
	}
	for i, word := range words {
		ORQ(rest[i], word)
	}
}
