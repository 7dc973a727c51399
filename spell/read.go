// Nearly every token of a text was seen before and is fine, so reading costs
// one table look-up a token. Only a doubtful one has its surroundings examined.

package spell

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/internal/lexicon"
	"github.com/fuzzy/fuzzy/spell/internal/rank"
	"github.com/fuzzy/fuzzy/spell/internal/syntax"
)

// A reader is one goroutine's share of a [Checker].
type reader struct {
	*rank.Ranker
	all     bool
	names   *Names
	fine    *fineSet
	words   hashTable // by hash and usage: cleared, or the number of a doubt
	doubts  []*doubt
	options [mostSuggestions + 1]option // of the word being judged
	fields  map[uint64]census           // by the hash of what stands between spaces

	// The rest is about one text.
	text     string
	spans    []syntax.Span
	isSource bool
	cutter   syntax.Cutter
	piece    *piece
	traces   []trace
	suspects []suspect
	tally    tally
	hearings []hearing
	choices  []choice
}

// A usage is how a word is used. Identifiers are shortened and respelled on
// purpose, so they are judged more kindly.
type usage uint8

const (
	asWord usage = iota
	asIdentifier
	usages
)

// A suspect is a doubtful word in a text.
type suspect struct {
	*doubt
	from, to int
	token    trace // that holds it
	alone    bool  // it is not one of several in an identifier
}

func (s *suspect) kind() syntax.Kind { return syntax.Kind(s.token & traceKind) }

// cleared is the number of the words that are never to be reported.
const cleared = 1

// read lists the traces and the suspects of text, whose spans are known.
func (r *reader) read(text string) {
	const mostDoubts, mostWords = 1 << 18, 1 << 21 // to bound the memory
	if r.doubts == nil || len(r.doubts) > mostDoubts || r.words.count > mostWords {
		r.doubts, r.words = make([]*doubt, cleared+1), hashTable{}
	}
	const usualToken = 6 // bytes
	r.text, r.suspects, r.traces = text, r.suspects[:0], slices.Grow(r.traces[:0], len(text)/usualToken)
	r.piece.each(text, r.spans, func(tokens int) {
		first := len(r.traces)
		r.traces = slices.Grow(r.traces, tokens)[:first+tokens]
		for mark, noticed := range r.fine.sift(text, r.piece, r.traces[first:]) {
			for ; noticed != 0; noticed &= noticed - 1 {
				i := 64*mark + bits.TrailingZeros64(noticed)
				start, end := r.piece.token(i)
				r.examineToken(start, end, r.piece.hashes[i], r.traces[first+i])
			}
		}
	})
}

// examineToken cuts a token at the punctuation beyond ASCII that it may hold,
// and at letters of scripts that are written without spaces.
func (r *reader) examineToken(start, end int, hash uint64, t trace) {
	token, use, known := r.text[start:end], asWord, len(r.suspects)
	if syntax.Kind(t&traceKind) == syntax.Code {
		use = asIdentifier
	}
	switch {
	case r.fine.has(hash, use): // since the piece was sifted
		return
	case lexicon.IsASCII(token):
		r.examineRun(start, end, t, use)
	case utf8.ValidString(token):
		from := start
		for at, letter := range token {
			if letter >= utf8.RuneSelf && letter != '’' && (!isLetter(letter) || letter >= 0x3000 && letter < 0xa000) {
				r.examineRun(from, start+at, t, use)
				from = start + at + utf8.RuneLen(letter)
			}
		}
		r.examineRun(from, end, t, use)
	}
	if len(r.suspects) == known {
		r.fine.add(hash, use)
	}
}

// examineRun looks inside snake_case and camelCase, unless the run is a word as
// it stands, or looks like a hash.
func (r *reader) examineRun(start, end int, t trace, use usage) {
	run := r.text[start:end]
	if len(run) < r.shortest(use) || len(run) > rank.MaxRun {
		return
	}
	if (run[0]|0x20)-'a' >= 26 || (run[len(run)-1]|0x20)-'a' >= 26 {
		run = strings.TrimLeftFunc(run, isWrapping)
		start = end - len(run)
		run = strings.TrimRightFunc(run, isWrapping)
		end = start + len(run)
	}
	if isOneWord(run) {
		if d := r.doubtOf(run, use); d != nil {
			r.suspects = append(r.suspects, suspect{d, start, end, t, true})
		}
		return
	}
	known, examined := len(r.suspects), false
	for length, isWord := 0, false; start < end; start += length {
		if length, isWord = nextPart(r.text[start:end]); !isWord || length < r.shortest(asIdentifier) {
			continue
		}
		word := r.text[start : start+length]
		if r.words.get(hashOf(word)|uint64(asIdentifier)) == cleared {
			continue
		}
		if !examined && looksRandom(run) {
			return
		}
		examined = true
		if d := r.doubtOf(word, asIdentifier); d != nil {
			r.suspects = append(r.suspects, suspect{d, start, start + length, t, false})
		}
	}
	if len(r.suspects) > known {
		if listing, _ := r.Lookup(lexicon.Normalize(run)); listing >= rank.OtherCase {
			r.suspects = r.suspects[:known]
		}
	}
}
