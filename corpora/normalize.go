// NFC changes little of most text, in any script. So only the stretches around
// characters that it could change, or attach to another, go to the library.

package corpora

import (
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/fuzzy/fuzzy/kernels/textscan"
)

// Normalize returns s in NFC, as the readers here return text. It costs next
// to nothing for ASCII.
func Normalize(s string) string {
	if textscan.ASCIIPrefix(s) == len(s) {
		return s
	}
	return toNFC(s)
}

func toNFC(s string) string {
	var changed strings.Builder
	var known map[string]string // stretches repeat, as letters do
	if len(s) > 1024 {
		known = make(map[string]string)
	}
	copied := 0
	for start, end := nextStretch(s, 0); start < end; start, end = nextStretch(s, end) {
		stretch := s[start:end]
		normal, ok := known[stretch]
		if !ok {
			if normal = norm.NFC.String(stretch); known != nil && len(known) < 4096 {
				known[stretch] = normal
			}
		}
		if normal != stretch {
			if copied == 0 {
				changed.Grow(len(s))
			}
			changed.WriteString(s[copied:start])
			changed.WriteString(normal)
			copied = end
		}
	}
	if copied == 0 {
		return s
	}
	changed.WriteString(s[copied:])
	return changed.String()
}

// nextStretch returns the next run of characters that are not inert, with the
// one before it. It is empty if there is none.
func nextStretch(s string, from int) (start, end int) {
	for at := from; at < len(s); {
		if s[at] < 0xD2 { // else it is mostly unsettled, as the last one was
			if at += textscan.SettledPrefix(s[at:]); at == len(s) {
				break
			}
		}
		r, size := utf8.DecodeRuneInString(s[at:])
		if isInert(r) {
			at += size
			continue
		}
		_, before := utf8.DecodeLastRuneInString(s[from:at])
		for end = at + size; end < len(s); end += size {
			if r, size = utf8.DecodeRuneInString(s[end:]); isInert(r) {
				break
			}
		}
		return at - before, end
	}
	return 0, 0
}

// inertness remembers, for each 32 characters that have been asked about, a bit
// for each that is inert, below a bit that is set.
var inertness [0x20000 / 32]atomic.Uint64

// isInert reports whether NFC leaves r as it is, and attaches it to nothing before it.
func isInert(r rune) bool {
	if int(r/32) >= len(inertness) {
		return false
	}
	bits := inertness[r/32].Load()
	if bits == 0 {
		bits = learnInertness(r / 32)
	}
	return bits>>(r&31)&1 != 0
}

func learnInertness(block rune) uint64 {
	bits := uint64(1) << 32
	for i := range rune(32) {
		if c := string(32*block + i); norm.NFC.PropertiesString(c).BoundaryBefore() && norm.NFC.IsNormalString(c) {
			bits |= 1 << i
		}
	}
	inertness[block].Store(bits)
	return bits
}
