package distributed

import (
	"iter"
	"math/bits"

	"github.com/fuzzy/fuzzy/internal/pages"
)

// A token names a shingle that several documents have. That of any other is 0.
type token uint64

func newToken(documents uint64, first place) token {
	return token(min(bits.Len64(documents-1), 62))<<placeBits | token(first)
}

// documents returns a bound on how many have the shingle.
func (t token) documents() int { return 1 << (t >> placeBits) }
func (t token) first() place   { return place(t) & (1<<placeBits - 1) }

// A tokenTable holds a piece's tokens by their numbers. It is in pages, as the
// tokens come in no order and their count is not known.
type tokenTable [mostInPiece/tokensAPage + 1][]token

const tokensAPage = 1 << 19

func (t *tokenTable) set(number int, value token) {
	page := &t[number/tokensAPage]
	if *page == nil {
		*page = pages.Make[token](tokensAPage)
	}
	(*page)[number%tokensAPage] = value
}

// between yields the tokens from first up to end, or at least those that are not 0.
func (t *tokenTable) between(first, end int) iter.Seq[[]token] {
	return func(yield func([]token) bool) {
		for end = min(end, mostInPiece); first < end; first += tokensAPage - first%tokensAPage {
			page, from := t[first/tokensAPage], first%tokensAPage
			if page != nil && !yield(page[from:min(from+end-first, tokensAPage)]) {
				return
			}
		}
	}
}

func (t *tokenTable) clear() {
	for _, page := range t {
		clear(page)
	}
}
