//go:build !amd64

package lanes

import "github.com/fuzzy/fuzzy/kernels"

func transpose(_ kernels.Tier, block []byte, words *[Width]string, mark byte) (ascii bool) {
	return transposePortable(block, words, mark)
}

func markHits(_ kernels.Tier, hits *[MaxBlocks]uint32, margins []byte) (blocks uint64) {
	return markHitsPortable(hits, margins)
}
