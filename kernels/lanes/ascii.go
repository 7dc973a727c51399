package lanes

import (
	"encoding/binary"
	"slices"
)

// ASCIICode returns the code that [Batch.PutASCII] gives a letter.
func ASCIICode(letter byte) byte { return letter | 0x80 }

// PutASCII makes the batch hold ASCII words of one length, which need no
// alphabet: at least one word, and at most [MaxBlocks] blocks of them. Spare
// lanes hold anything.
func (b *Batch) PutASCII(words []string) {
	length, blocks := len(words[0]), (len(words)+Width-1)/Width
	size := (length + 1) * Width
	b.Data, b.Rows = slices.Grow(b.Data[:0], blocks*size)[:blocks*size], b.Rows[:0]
	b.Longest, b.Uniform = length, true
	for block := range blocks {
		b.Rows = append(b.Rows, uint32(block*(length+1)))
		setAll(b.Data[block*size+length*Width:][:Width], byte(length))
	}
	for i := 0; i < len(words); {
		column := b.Data[i/Width*size+i%Width:]
		if length >= 8 && i+8 <= len(words) {
			for at := 0; at < length; at += 8 {
				at := min(at, length-8)
				transpose((*[7*Width + 8]byte)(column[at*Width:]), (*[8]string)(words[i:]), at)
			}
			i += 8
			continue
		}
		for at, letter := range []byte(words[i]) {
			column[at*Width] = ASCIICode(letter)
		}
		i++
	}
}

// transpose writes eight letters of each of eight words, by swapping ever
// larger squares across the diagonal.
func transpose(to *[7*Width + 8]byte, words *[8]string, at int) {
	eight := func(word string) uint64 { return binary.LittleEndian.Uint64([]byte(word[at : at+8])) }
	const bytes, pairs, fours = 0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff
	a, b := swap(eight(words[0]), eight(words[1]), bytes, 8)
	c, d := swap(eight(words[2]), eight(words[3]), bytes, 8)
	a, c = swap(a, c, pairs, 16)
	b, d = swap(b, d, pairs, 16)
	e, f := swap(eight(words[4]), eight(words[5]), bytes, 8)
	g, h := swap(eight(words[6]), eight(words[7]), bytes, 8)
	e, g = swap(e, g, pairs, 16)
	f, h = swap(f, h, pairs, 16)
	store := func(row int, upper, lower uint64) {
		upper, lower = swap(upper, lower, fours, 32)
		storeEight((*[8]byte)(to[row*Width:]), upper|highBits)
		storeEight((*[8]byte)(to[(row+4)*Width:]), lower|highBits)
	}
	store(0, a, e)
	store(1, b, f)
	store(2, c, g)
	store(3, d, h)
}

// swap exchanges the bits of b that low selects with those of a, shift higher.
func swap(a, b, low uint64, shift uint) (uint64, uint64) {
	moved := (a>>shift ^ b) & low
	return a ^ moved<<shift, b ^ moved
}
