package lexicon

import "math/bits"

// A bloom is a set of hashes that wrongly has about one in 200 others. Each
// hash sets some bits of one word.
//
// Putze, Sanders and Singler, "Cache-, hash- and space-efficient Bloom filters", 2007.
type bloom []uint64

func newBloom(hashes int) bloom {
	const hashesInWord = 4
	return make(bloom, hashes/hashesInWord+1)
}

func (b bloom) place(hash uint64) (word *uint64, mask uint64) {
	at, _ := bits.Mul64(hash, uint64(len(b)))
	return &b[at], 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63) | 1<<(hash>>18&63) | 1<<(hash>>24&63)
}

func (b bloom) add(hash uint64) {
	word, mask := b.place(hash)
	*word |= mask
}

func (b bloom) has(hash uint64) bool {
	word, mask := b.place(hash)
	return *word&mask == mask
}
