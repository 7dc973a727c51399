package lanes

import "github.com/fuzzy/fuzzy/kernels"

// transposeSixteenAVX2 needs 16 letters of each word from at. It returns 0 if
// all are ASCII.
//
//go:noescape
func transposeSixteenAVX2(rows *[16 * Width]byte, words *[Width]string, at int, mark byte) (high uint32)

func transpose(tier kernels.Tier, block []byte, words *[Width]string, mark byte) (ascii bool) {
	length := len(words[0])
	if tier == kernels.Portable || length < 16 {
		return transposePortable(block, words, mark)
	}
	high := uint32(0)
	for at := 0; at < length; at += 16 {
		at := min(at, length-16)
		high |= transposeSixteenAVX2((*[16 * Width]byte)(block[at*Width:]), words, at, mark)
	}
	return high == 0
}

// markHitsAVX2 needs from one to [MaxBlocks] blocks of margins.
//
//go:noescape
func markHitsAVX2(hits *[MaxBlocks]uint32, margins []byte) (blocks uint64)

func markHits(tier kernels.Tier, hits *[MaxBlocks]uint32, margins []byte) (blocks uint64) {
	if tier == kernels.Portable {
		return markHitsPortable(hits, margins)
	}
	return markHitsAVX2(hits, margins)
}
