// Package wordscan finds and hashes the words of a text. A word here is a run
// of ASCII letters, digits and bytes above 127; ASCII case is ignored.
package wordscan

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/fuzzy/fuzzy/kernels"
)

// IsWordByte reports whether b belongs to a word.
func IsWordByte(b byte) bool { return b >= 0x80 || (b|0x20)-'a' < 26 || b-'0' < 10 }

const (
	blockBytes = 64 // scanned in one step
	chunkBytes = 16 // hashed in one step
)

// A Scanner holds the words of one piece of text, of less than 4 GiB. Pieces of
// a few kilobytes are fastest. The zero value is ready.
type Scanner struct {
	lowered []byte
	edges   []uint32 // where each word starts, then where it ends
}

// Scan finds the words of text, and reports whether all of it is ASCII.
func (s *Scanner) Scan(text string) (ascii bool) { return s.scan(kernels.Active(), text) }

func (s *Scanner) scan(tier kernels.Tier, text string) (ascii bool) {
	// Zeros end the last word, and let whole blocks and chunks be read.
	blocks := len(text)/blockBytes*blockBytes + blockBytes
	s.lowered = slices.Grow(s.lowered[:0], blocks+chunkBytes)[:blocks+chunkBytes]
	clear(s.lowered[copy(s.lowered, text):])
	s.edges = slices.Grow(s.edges[:0], blocks+blockBytes)[:blocks+blockBytes]
	var n, high int
	if tier >= kernels.AVX2 {
		n, high = findEdgesAVX2(s.lowered[:blocks], s.edges)
	} else {
		n, high = findEdges(s.lowered[:blocks], s.edges)
	}
	s.edges = s.edges[:n]
	return high == 0
}

// findEdges lowers the case of text and lists where words start and end. high
// is 0 only if no byte is above 127. It takes eight bytes at a time.
func findEdges(text []byte, edges []uint32) (n, high int) {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	var carry, all uint64
	for block := 0; block < len(text); block += blockBytes {
		var inWord uint64
		for i := 0; i < blockBytes; i += 8 {
			x := binary.LittleEndian.Uint64(text[block+i:])
			low := x &^ tops
			lower := low | 0x20*ones
			letters := (lower + (0x80-'a')*ones) &^ (lower + (0x7F-'z')*ones) &^ x & tops
			digits := (low + (0x80-'0')*ones) &^ (low + (0x7F-'9')*ones)
			binary.LittleEndian.PutUint64(text[block+i:], x|letters>>2)
			inWord |= (letters | digits | x) & tops * 0x0002040810204081 >> 56 << i
			all |= x
		}
		for changes := inWord ^ (inWord<<1 | carry); changes != 0; changes &= changes - 1 {
			edges[n] = uint32(block + bits.TrailingZeros64(changes))
			n++
		}
		carry = inWord >> 63
	}
	return n, bits.OnesCount64(all & tops)
}

// Each key holds a byte that UTF-8 never does, so no text turns a factor to 0.
const (
	lowKey  = 0xA0761DFF78BD642F
	highKey = 0xE7037ED1A0FE28DB
)

// AppendHashes appends a 64-bit hash of each word to dst. Hashes are the same on
// every processor and in every run.
func (s *Scanner) AppendHashes(dst []uint64) []uint64 { return s.appendHashes(kernels.Active(), dst) }

func (s *Scanner) appendHashes(tier kernels.Tier, dst []uint64) []uint64 {
	first, words := len(dst), len(s.edges)/2
	dst = slices.Grow(dst, words)[:first+words]
	if tier >= kernels.AVX2 {
		hashWordsBMI2(dst[first:], s.lowered, s.edges)
	} else {
		hashWords(dst[first:], s.lowered, s.edges)
	}
	return dst
}

func hashWords(hashes []uint64, text []byte, edges []uint32) {
	for i := range hashes {
		var hash uint64
		for at, end := int(edges[2*i]), int(edges[2*i+1]); at < end; at += chunkBytes {
			chunk, width := text[at:at+chunkBytes], uint(end-at)*8
			a := binary.LittleEndian.Uint64(chunk) & (1<<width - 1)
			b := binary.LittleEndian.Uint64(chunk[8:]) & (1<<(max(width, 64)-64) - 1)
			upper, lower := bits.Mul64(a^lowKey, b^highKey^hash)
			hash = upper ^ lower
		}
		hashes[i] = hash
	}
}
