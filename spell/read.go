// Nearly every token of a text was seen before and is fine, so reading costs
// one table look-up a token. Only a doubtful one has its surroundings examined.

package spell

import (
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
	tokens map[string]*token
	doubts map[string]*doubt // by word; nil for a good one

	text     string
	serial   uint32 // of the text
	spans    []syntax.Span
	suspects []suspect
	scratch  []rank.Candidate
}

// A token is a run of letters, digits, underscores and apostrophes.
type token struct {
	parts  []part // the doubtful ones
	serial uint32 // of the last text that held it; the rest is about that text
	count  uint16
	inCode bool // as an identifier, or in quoted code
	named  bool // as an identifier
}

// A part is a word in a token.
type part struct {
	*doubt
	start, end int
	alone      bool // it is not one of several in an identifier
}

type suspect struct {
	part
	token  *token
	offset int // of the token
	kind   syntax.Kind
}

// mostTokens bounds a reader's memory.
const mostTokens = 1 << 20

// tokenBytes marks the bytes that tokens are made of.
const tokenBytes = "" +
	"................................" + ".......x........xxxxxxxxxx......" +
	".xxxxxxxxxxxxxxxxxxxxxxxxxx....x" + ".xxxxxxxxxxxxxxxxxxxxxxxxxx....." +
	"xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx" +
	"xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"

// read lists the suspects in text, whose spans are known.
func (r *reader) read(text string) {
	if r.serial++; r.tokens == nil || len(r.tokens) > mostTokens {
		r.tokens, r.doubts = map[string]*token{}, map[string]*doubt{}
	}
	r.text, r.suspects = text, r.suspects[:0]
	start := 0
	for _, span := range r.spans {
		r.readSpan(text[:span.End], start, span.Kind)
		start = span.End
	}
}

func (r *reader) readSpan(text string, i int, kind syntax.Kind) {
	for i < len(text) {
		if tokenBytes[text[i]] == '.' {
			i++
			continue
		}
		start := i
		var high byte
		for ; i < len(text) && tokenBytes[text[i]] != '.'; i++ {
			high |= text[i]
		}
		if high >= utf8.RuneSelf {
			r.meetUnicode(start, i, kind)
		} else if i-start > 1 && (text[start] > '9' || text[start] == '\'') {
			r.meet(start, i, kind)
		}
	}
}

// meetUnicode cuts a run of bytes at the punctuation that it may hold, and at
// letters of scripts that are written without spaces.
func (r *reader) meetUnicode(start, end int, kind syntax.Kind) {
	run := r.text[start:end]
	if !utf8.ValidString(run) {
		return
	}
	from := 0
	for at, letter := range run {
		if letter >= utf8.RuneSelf && letter != '’' && (!isLetter(letter) || letter >= 0x3000 && letter < 0xa000) {
			if at-from > 1 {
				r.meet(start+from, start+at, kind)
			}
			from = at + utf8.RuneLen(letter)
		}
	}
	if len(run)-from > 1 {
		r.meet(start+from, end, kind)
	}
}

func (r *reader) meet(start, end int, kind syntax.Kind) {
	if end-start > rank.MaxRun {
		return
	}
	t := r.tokens[r.text[start:end]]
	if t == nil {
		text := strings.Clone(r.text[start:end])
		t = &token{parts: r.doubtfulParts(text)}
		r.tokens[text] = t
	}
	if t.serial != r.serial {
		*t = token{parts: t.parts, serial: r.serial}
	}
	t.count = min(t.count+1, 1000)
	if len(t.parts) == 0 {
		return
	}
	t.inCode, t.named = t.inCode || kind >= syntax.Code, t.named || kind == syntax.Code
	if kind != syntax.Quoted {
		for _, p := range t.parts {
			r.suspects = append(r.suspects, suspect{p, t, start, kind})
		}
	}
}

// occurs returns how often the text holds the token.
func (r *reader) occurs(text string) int {
	if t := r.tokens[text]; t != nil && t.serial == r.serial {
		return int(t.count)
	}
	return 0
}

// doubtfulParts looks inside snake_case and camelCase, unless the token is a
// word as it stands, or looks like a hash.
func (r *reader) doubtfulParts(text string) (parts []part) {
	const wrapping = "_'’"
	core := strings.Trim(text, wrapping)
	start := strings.Index(text, core)
	add := func(start, end int, alone bool) {
		if d := r.doubtOf(text[start:end]); d != nil {
			parts = append(parts, part{d, start, end, alone})
		}
	}
	if !strings.ContainsAny(core, "_0123456789") {
		capitals := lexicon.CaseOf(core)
		if capitals != lexicon.Mixed {
			add(start, start+len(core), true)
			return parts
		}
		if listing, _ := r.Lookup(lexicon.Normalize(core)); listing >= rank.OtherCase {
			return nil
		}
	}
	if looksRandom(core) {
		return nil
	}
	for end := start + len(core); start < end; {
		length, isWord := nextPart(text[start:end])
		if isWord {
			add(start, start+length, false)
		}
		start += length
	}
	return parts
}

// nextPart measures the first part of an identifier: "HTTP" in "HTTPServer".
func nextPart(text string) (length int, isWord bool) {
	capitals, previous := 0, 0
	for at, letter := range text {
		switch {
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
