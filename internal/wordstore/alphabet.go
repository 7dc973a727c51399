package wordstore

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
	"unicode/utf8"
	"unsafe"

	"github.com/fuzzy/fuzzy/kernels/edit"
	"github.com/fuzzy/fuzzy/search"
)

// An alphabet gives each letter of the words a code from 1 to 255, and every
// other letter 0. Where there are too many letters, as in Chinese, the rarer
// ones share codes. Taking two letters for one can only lower a distance, so
// the lanes still rule out almost every word, and the rest are measured again.
type alphabet struct {
	// pages[r/pageSize] is the page of codes that holds letter r; page 0 is
	// all zeros. With no pages, the words are ASCII, and their own codes.
	pages   []uint16
	codes   []byte
	lastOwn byte // higher codes are shared
	// keepsASCII says that ASCII letters but NUL are their own codes, as they are
	// where the others leave room. Most words of many languages then need no table.
	keepsASCII bool
}

const (
	pageSize = 128
	highBits = 0x8080808080808080
	allCodes = 255
	ownCodes = 128 // if some must be shared
)

func (a *alphabet) isASCII() bool { return len(a.pages) == 0 }

func newAlphabet(w *Words) alphabet {
	a := alphabet{lastOwn: allCodes}
	if plainASCII(w.text) {
		return a
	}
	// Page 1 is ASCII.
	a.pages = []uint16{1}
	counts := make([]int, 2*pageSize)
	var letters []rune
	count := func(ascii bool) {
		for word := range int32(w.Len()) {
			if text := w.Text(word); edit.IsASCII(text) == ascii {
				letters = edit.AppendLetters(letters[:0], text)
				counts = a.count(counts, letters)
			}
		}
	}
	count(false)
	if a.keepsASCII = bytes.IndexByte(w.text, 0) < 0 && a.codeAfterASCII(counts); !a.keepsASCII {
		count(true)
		a.codeByFrequency(counts)
	}
	return a
}

// count adds letters to the counts at their places, and pages as it needs them.
func (a *alphabet) count(counts []int, letters []rune) []int {
	for _, r := range letters {
		page := int(r / pageSize)
		if page >= len(a.pages) {
			a.pages = append(a.pages, make([]uint16, page+1-len(a.pages))...)
		}
		if a.pages[page] == 0 {
			a.pages[page] = uint16(len(counts) / pageSize)
			counts = append(counts, make([]int, pageSize)...)
		}
		counts[a.place(r)]++
	}
	return counts
}

// codeAfterASCII gives the other letters the codes after ASCII, if they fit.
func (a *alphabet) codeAfterASCII(counts []int) (fit bool) {
	a.codes = make([]byte, len(counts))
	code := 0
	for place := pageSize + 1; place < len(counts); place++ {
		if place < 2*pageSize || counts[place] > 0 {
			code++
			a.codes[place] = byte(code)
		}
	}
	return code <= allCodes
}

func (a *alphabet) Sections(s *search.Sections) {
	search.Section(s, &a.pages)
	search.Section(s, &a.codes)
	search.Value(s, &a.lastOwn)
	if s.Loading() {
		a.keepsASCII = s.Err() == nil && !a.isASCII()
		for r := rune(0); r < utf8.RuneSelf && a.keepsASCII; r++ {
			a.keepsASCII = a.codes[a.place(r)] == byte(r)
		}
	}
}

// plainASCII reports whether every byte is from 1 to 127.
func plainASCII(text []byte) bool {
	rest, all := text, uint64(0)
	for ; len(rest) >= 8; rest = rest[8:] {
		all |= binary.LittleEndian.Uint64(rest)
	}
	for _, b := range rest {
		all |= uint64(b)
	}
	return all&highBits == 0 && bytes.IndexByte(text, 0) < 0
}

func (a *alphabet) codeByFrequency(counts []int) {
	var places []int
	for place, count := range counts {
		if count > 0 {
			places = append(places, place)
		}
	}
	slices.SortStableFunc(places, func(p, q int) int { return cmp.Compare(counts[q], counts[p]) })
	if len(places) > allCodes {
		a.lastOwn = ownCodes
	}
	a.codes = make([]byte, len(counts))
	for rank, place := range places {
		if own := int(a.lastOwn); rank >= own {
			rank = own + (rank-own)%(allCodes-own)
		}
		a.codes[place] = byte(rank + 1)
	}
}

func (a *alphabet) place(r rune) int {
	return int(a.pages[uint32(r)/pageSize])*pageSize + int(uint32(r)%pageSize)
}

// copyASCII copies text, by words that may overlap, and reports whether it is ASCII.
func copyASCII(dst []byte, text string) bool {
	src, le, all := unsafe.Slice(unsafe.StringData(text), len(text)), binary.LittleEndian, uint64(0)
	switch n := len(src); {
	case n >= 8:
		for i := 0; i < n; i += 8 {
			word := le.Uint64(src[min(i, n-8):])
			le.PutUint64(dst[min(i, n-8):], word)
			all |= word
		}
	case n >= 4:
		head, tail := le.Uint32(src), le.Uint32(src[n-4:])
		le.PutUint32(dst, head)
		le.PutUint32(dst[n-4:], tail)
		all = uint64(head | tail)
	default:
		for i, b := range src {
			dst[i], all = b, all|uint64(b)
		}
	}
	return all&highBits == 0
}

// appendCodes appends the codes of text, and reports whether none is shared.
func (a *alphabet) appendCodes(dst []byte, text string) (codes []byte, exact bool) {
	at := len(dst)
	dst = slices.Grow(dst, len(text)+8)[:at+len(text)]
	if (a.isASCII() || a.keepsASCII) && copyASCII(dst[at:], text) {
		return dst, true
	}
	if a.isASCII() {
		dst = dst[:at]
		for _, r := range text {
			dst = append(dst, byte(r)&byte((r-utf8.RuneSelf)>>31))
		}
		return dst, true
	}
	pages, table, highest := a.pages, a.codes, byte(0)
	for i := 0; i < len(text); at++ {
		r, size := rune(text[i]), 1
		// Most alphabets take two bytes a letter, and edit.Letter is not inlined for them.
		if lead := text[i] - 0xc2; lead < 0xe0-0xc2 && i+1 < len(text) && !utf8.RuneStart(text[i+1]) {
			r, size = r&0x1f<<6|rune(text[i+1]&0x3f), 2
		} else if r >= utf8.RuneSelf {
			r, size = edit.Letter(text[i:])
		}
		code := byte(0)
		if page := uint(r) / pageSize; page < uint(len(pages)) {
			code = table[uint(pages[page])*pageSize+uint(r)%pageSize]
		}
		dst[at], highest, i = code, max(highest, code), i+size
	}
	return dst[:at], highest <= a.lastOwn
}
