// Nearly every token of a text was seen before and is fine, so reading costs
// one table look-up a token. Only a doubtful one has its surroundings examined.

package spell

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/internal/lexicon"
	"github.com/fuzzy/fuzzy/spell/internal/rank"
	"github.com/fuzzy/fuzzy/spell/internal/syntax"
)

// A reader is one goroutine's share of a [Checker].
type reader struct {
	*rank.Ranker
	all    bool
	tokens tokenTable
	parts  [][]part
	doubts [usages]map[string]*doubt // by word; nil for a good one

	text       string
	spans      []syntax.Span
	edges      *edgeFinder
	doubtful   sketch // of the suspects
	readQuoted bool
	suspects   []suspect
	scratch    []rank.Candidate
}

// A usage is how a word is used. Identifiers are shortened and respelled on
// purpose, so they are judged more kindly.
type usage uint8

const (
	asWord usage = iota
	asIdentifier
	usages
)

// A part is a doubtful word in a token.
type part struct {
	*doubt
	start, end int
	alone      bool // it is not one of several in an identifier
}

type suspect struct {
	*part
	offset, length int // of the token
	kind           syntax.Kind
}

// A reader forgets tokens before their table outgrows the processor's last cache,
// since most belong to one file. Doubts cost more to find again.
const (
	mostTokens = 120_000
	mostDoubts = 1 << 19
)

// read lists the suspects in text, whose spans are known.
func (r *reader) read(text string) {
	if r.parts == nil || r.tokens.count > mostTokens {
		r.tokens.reset()
		r.parts = append(r.parts[:0], make([][]part, firstParts)...)
		if r.doubts[asWord] == nil || len(r.doubts[asWord])+len(r.doubts[asIdentifier]) > mostDoubts {
			r.doubts = [usages]map[string]*doubt{{}, {}}
		}
	}
	r.tokens.startText()
	r.text, r.suspects, r.doubtful, r.readQuoted = text, r.suspects[:0], sketch{}, false
	r.edges.find(text, r.spans, false, func(starts, ends []int) {
		r.tokens.expect(text, starts, ends)
		for _, i := range r.tokens.meet(r.edges, ends) {
			r.suspect(&r.tokens.slots[r.tokens.places[i]], starts[i], ends[i])
		}
	})
}

// readQuotedCode marks the tokens that quoted code holds too. Few texts need it.
func (r *reader) readQuotedCode() {
	if r.readQuoted {
		return
	}
	r.readQuoted = true
	if !slices.ContainsFunc(r.spans, func(s syntax.Span) bool { return s.Kind == syntax.Quoted }) {
		return
	}
	r.edges.find(r.text, r.spans, true, func(starts, ends []int) {
		for i, start := range starts {
			if r.doubtful.has(r.text[start], ends[i]-start) {
				if t := r.tokens.slot(keyOf(r.text[start:ends[i]])); t.serial == r.tokens.serial {
					t.kinds |= 1 << syntax.Quoted
				}
			}
		}
	})
}

// A sketch is a set of tokens, known by their first byte and their length.
type sketch [32]uint32

func (s *sketch) add(first byte, length int)      { s[first%32] |= 1 << (length % 32) }
func (s *sketch) has(first byte, length int) bool { return s[first%32]>>(length%32)&1 != 0 }

func (r *reader) suspect(t *token, start, end int) {
	kind := r.edges.kindBefore(end)
	use := usageIn(kind)
	if t.parts[use] == unexamined {
		t.parts[use] = noParts
		if parts := r.examineToken(r.text[start:end], use); len(parts) > 0 {
			t.parts[use], r.parts = int32(len(r.parts)), append(r.parts, parts)
		}
	}
	if parts := r.parts[t.parts[use]]; len(parts) == 1 && parts[0].dismissed {
		t.parts[use] = noParts
	}
	for i := range r.parts[t.parts[use]] {
		r.doubtful.add(r.text[start], end-start)
		r.suspects = append(r.suspects, suspect{&r.parts[t.parts[use]][i], start, end - start, kind})
	}
}

// examineToken cuts a token at the punctuation beyond ASCII that it may hold,
// and at letters of scripts that are written without spaces.
func (r *reader) examineToken(token string, use usage) (parts []part) {
	if lexicon.IsASCII(token) {
		return r.doubtfulParts(nil, token, 0, use)
	}
	from := 0
	for at, letter := range token + "…" {
		if letter == utf8.RuneError {
			return nil
		}
		if letter >= utf8.RuneSelf && letter != '’' && (!isLetter(letter) || letter >= 0x3000 && letter < 0xa000) {
			parts, from = r.doubtfulParts(parts, token[from:at], from, use), at+utf8.RuneLen(letter)
		}
	}
	return parts
}

// doubtfulParts looks inside snake_case and camelCase, unless the token is a
// word as it stands, or looks like a hash.
func (r *reader) doubtfulParts(parts []part, text string, offset int, use usage) []part {
	if len(text) < r.shortest(use) || len(text) > rank.MaxRun {
		return parts
	}
	core, start := text, 0
	if (text[0]|0x20)-'a' >= 26 || (text[len(text)-1]|0x20)-'a' >= 26 {
		core = strings.TrimLeftFunc(text, isWrapping)
		start = len(text) - len(core)
		core = strings.TrimRightFunc(core, isWrapping)
	}
	add := func(start, end int, use usage, alone bool) {
		if d := r.doubtOf(text[start:end], use); d != nil {
			parts = append(parts, part{d, offset + start, offset + end, alone})
		}
	}
	if isOneWord(core) {
		add(start, start+len(core), use, true)
		return parts
	}
	before, examined := len(parts), false
	for end := start + len(core); start < end; {
		length, isWord := nextPart(text[start:end])
		if word := text[start : start+length]; isWord && length >= r.shortest(asIdentifier) && !r.tokens.isFine(word) {
			if !examined && looksRandom(core) {
				return parts
			}
			examined = true
			known := len(parts)
			if add(start, start+length, asIdentifier, false); len(parts) == known && isOneWord(word) && !isWrapping(rune(word[length-1])) && lexicon.IsASCII(word) {
				r.tokens.setFine(word)
			}
		}
		start += length
	}
	if len(parts) > before {
		if listing, _ := r.Lookup(lexicon.Normalize(core)); listing >= rank.OtherCase {
			return parts[:before]
		}
	}
	return parts
}

func isOneWord(text string) bool {
	small := true // after the first letter
	for i := range len(text) {
		c := text[i]
		if c-'a' < 26 {
			continue
		}
		if c == '_' || c-'0' < 10 || i > 0 && c-'A' < 26 && text[i-1]-'a' < 26 {
			return false
		}
		small = small && i == 0
	}
	return small || lexicon.CaseOf(text) != lexicon.Mixed
}

func isWrapping(r rune) bool { return r == '_' || r == '\'' || r == '’' }

// nextPart measures the first part of an identifier: "HTTP" in "HTTPServer".
func nextPart(text string) (length int, isWord bool) {
	// Most are a letter and then small ones, up to a capital or other ASCII.
	if (text[0]|0x20)-'a' < 26 {
		for length = 1; length < len(text) && text[length]-'a' < 26; {
			length++
		}
		if length == len(text) || length > 1 && text[length] < utf8.RuneSelf && text[length] != '\'' {
			return length, true
		}
	}
	capitals, previous := 0, 0
	for at, letter := range text {
		switch {
		case 'a' <= letter && letter <= 'z' && capitals <= 1:
			capitals = -1
		case !isLetter(letter) && (at == 0 || letter != '\'' && letter != '’'):
			if at == 0 {
				return utf8.RuneLen(letter), false
			}
			return at, true
		case unicode.IsUpper(letter):
			if capitals < 0 {
				return at, true
			}
			capitals++
		case capitals > 1 && unicode.IsLetter(letter):
			return previous, true
		default:
			capitals = -1
		}
		previous = at
	}
	return len(text), true
}

// looksRandom reports whether a token changes too often between small letters,
// capitals and digits to be made of words, or is a hexadecimal number.
func looksRandom(text string) bool {
	changes, digitRuns, hex, last := 0, 0, true, byte(0)
	for i := range len(text) {
		c, kind := text[i], byte('a')
		if c-'0' < 10 {
			kind = '0'
		} else if c-'A' < 26 {
			kind = 'A'
		}
		hex = hex && (kind == '0' || (c|0x20)-'a' < 6)
		if kind != last && (kind != 'a' || last != 'A') {
			changes++
			if kind == '0' {
				digitRuns++
			}
		}
		last = kind
	}
	return hex && digitRuns > 0 || digitRuns > 2 || changes > 3 && len(text) < 4*changes-2
}
