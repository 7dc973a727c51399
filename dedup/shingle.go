package dedup

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"
	"unicode/utf8"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/internal/wordfold"
	"github.com/fuzzy/fuzzy/kernels/wordscan"
)

// DefaultShingle is the number of words in a shingle unless one is given.
const DefaultShingle = 5

// A Shingler turns a text into the set of its shingles: every run of so many
// consecutive words, hashed to 64 bits. Hashes are the same on every processor.
//
// A word is a run of letters, digits and marks after NFKC and case folding. In
// Chinese, Japanese, Thai, Lao, Khmer and Burmese, each character is a word. A
// text with too few words is one shingle, and a text with none shares its one
// shingle only with identical texts.
//
// The zero value is ready. A Shingler belongs to one goroutine.
type Shingler struct {
	// Size is the number of words in a shingle. Below 1 it is [DefaultShingle].
	Size int

	scanner wordscan.Scanner
	folder  wordfold.Folder
	folded  []byte
	words   []uint64
	seen    []uint32
}

var shinglers = sync.Pool{New: func() any { return new(Shingler) }}

// Shingles returns the shingles of text in ascending order, as metrics.Jaccard
// takes them. A size of 0 is [DefaultShingle].
func Shingles(text string, size int) []uint64 {
	s := shinglers.Get().(*Shingler)
	defer shinglers.Put(s)
	s.Size = size
	set := s.Append(nil, text)
	slices.Sort(set)
	return set
}

// Append appends the shingles of text to dst, each once, in the order in which
// they first occur.
func (s *Shingler) Append(dst []uint64, text string) []uint64 { return append(dst, s.shingle(text)...) }

// shingle returns the shingles in the shingler's own buffer.
func (s *Shingler) shingle(text string) []uint64 {
	s.hashWords(text)
	if len(s.words) == 0 {
		return append(s.words, xxh3.HashString(corpora.Normalize(text)))
	}
	size := min(cmp.Or(max(s.Size, 0), DefaultShingle), len(s.words))
	return s.dropRepeats(rollShingles(s.words, size))
}

// pieceBytes keeps a piece of text, and what is made of it, in the first cache.
const pieceBytes = 4 << 10

// cutPiece cuts text before an ASCII character outside any word. Normalising
// never reaches across such a place.
func cutPiece(text string) (piece, rest string) {
	end := min(pieceBytes, len(text))
	for end < len(text) && wordscan.IsWordByte(text[end]) {
		end++
	}
	return text[:end], text[end:]
}

func (s *Shingler) hashWords(text string) {
	s.words = s.words[:0]
	for text != "" {
		var piece string
		if piece, text = cutPiece(text); s.scanner.Scan(piece) {
			s.words = s.scanner.AppendHashes(s.words)
			continue
		}
		s.fold(piece)
		for folded := unsafe.String(unsafe.SliceData(s.folded), len(s.folded)); folded != ""; {
			piece, folded = cutPiece(folded)
			s.scanner.Scan(piece)
			s.words = s.scanner.AppendHashes(s.words)
		}
	}
}

// fold copies text, with each word that is not ASCII in its folded form.
func (s *Shingler) fold(text string) {
	const nearby = 8 // bytes; so text in another script is folded in one go
	s.folded = s.folded[:0]
	for {
		start := asciiPrefix(text)
		if start == len(text) {
			s.folded = append(s.folded, text...)
			return
		}
		end := start
		for last := start; end < len(text) && (wordscan.IsWordByte(text[end]) || end < last+nearby); end++ {
			if text[end] >= utf8.RuneSelf {
				last = end
			}
		}
		// A mark may combine even with the punctuation before its word.
		for start > 0 && wordscan.IsWordByte(text[start]) {
			start--
		}
		s.folded, text = s.folder.Append(append(s.folded, text[:start]...), text[start:end]), text[end:]
	}
}

func asciiPrefix(text string) (n int) {
	for bytes := unsafe.Slice(unsafe.StringData(text), len(text)); n+8 <= len(text); n += 8 {
		if binary.LittleEndian.Uint64(bytes[n:])&0x8080808080808080 != 0 {
			break
		}
	}
	for n < len(text) && text[n] < utf8.RuneSelf {
		n++
	}
	return n
}

// rollShingles overwrites the hashes of words with those of their shingles: a
// polynomial in the words' hashes, which is updated as the window moves.
func rollShingles(words []uint64, size int) []uint64 {
	const base = 0xD6E8FEB86659FD93
	var sum uint64
	leading := uint64(1)
	for _, word := range words[:size-1] {
		sum, leading = sum*base+word, leading*base
	}
	entering := words[size-1:]
	shingles := words[:len(entering)]
	for i, word := range entering {
		sum = sum*base + word
		sum, shingles[i] = sum-shingles[i]*leading, sum
	}
	return shingles
}

// dropRepeats keeps the first of each shingle, in place.
func (s *Shingler) dropRepeats(shingles []uint64) []uint64 {
	// A sparse table seldom makes a branch go the unexpected way, if it fits a cache.
	slotBits := bits.Len(uint(len(shingles)))
	slotBits = max(slotBits+1, min(slotBits+3, 16))
	s.seen = slices.Grow(s.seen[:0], 1<<slotBits)[:1<<slotBits]
	seen, shift := s.seen, uint(64-slotBits)&63
	clear(seen)
	kept := uint32(0)
	for _, shingle := range shingles {
		for slot := shingle >> shift; ; slot = (slot + 1) & uint64(len(seen)-1) {
			earlier := seen[slot]
			if earlier == 0 {
				shingles[kept] = shingle
				kept++
				seen[slot] = kept
				break
			}
			if shingles[earlier-1] == shingle {
				break
			}
		}
	}
	return shingles[:kept]
}
