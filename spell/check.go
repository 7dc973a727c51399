package spell

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/spell/internal/rank"
)

// A Finding is a word that is probably misspelled.
type Finding struct {
	Word         string   // as the text has it
	Offset       int      // in bytes
	Line, Column int      // from 1; columns count code points
	Suggestions  []string // best first; there may be none
	// Sure says that the first suggestion may replace the word unasked. It
	// never holds for an identifier, a string in code, or data.
	Sure bool
}

// CheckOptions configure a [Checker]. The zero value is the right default.
type CheckOptions struct {
	// All reports every unknown word, not only the probable misspellings.
	All bool
	// Names, if not nil, keeps a finding from being sure if the project has that
	// word as a name, unless it is a very usual misspelling.
	Names *Names
}

// A Checker proofreads documents and source code. It remembers the words that
// it has met, so it speeds up as it goes, though its findings in a text depend
// on that text and the options alone. Any number of goroutines may use it.
type Checker struct {
	speller *Speller
	options CheckOptions
	mutex   sync.Mutex
	idle    []*reader
}

// NewChecker returns a checker that knows the speller's words.
func (s *Speller) NewChecker(options CheckOptions) *Checker {
	return &Checker{speller: s, options: options}
}

// Check returns the findings in text, in order. The file's name tells its
// format, and so what is prose, what is code, and what is not to be checked.
// Bytes that are not UTF-8 are passed over, with the words that they touch.
func (c *Checker) Check(name, text string) []Finding {
	r := c.borrow()
	defer c.giveBack(r)
	r.spans = r.cutter.Cut(name, text)
	r.read(text)
	findings := r.weigh(name)
	r.text = ""
	clear(r.hearings) // which point into the text
	return findings
}

func (c *Checker) borrow() *reader {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if last := len(c.idle) - 1; last >= 0 {
		r := c.idle[last]
		c.idle = c.idle[:last]
		return r
	}
	return &reader{Ranker: rank.New(c.speller.lexicons, c.speller.model), all: c.options.All, names: c.options.Names, fine: newFineSet(), piece: newPiece()}
}

func (c *Checker) giveBack(r *reader) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.idle = append(c.idle, r)
}

// Fix returns text with its sure findings fixed and every other byte as it
// was, how many those were, and the findings that remain in the new text.
func (c *Checker) Fix(name, text string) (fixed string, count int, remaining []Finding) {
	// A fixed word may make its neighbour sure. Every round leaves fewer
	// unknown words, but a few rounds are plenty.
	const mostRounds = 8
	for round := 0; ; round++ {
		remaining = c.Check(name, text)
		var out strings.Builder
		done := 0
		for _, f := range remaining {
			if f.Sure && round < mostRounds {
				out.WriteString(text[done:f.Offset])
				out.WriteString(f.Suggestions[0])
				done, count = f.Offset+len(f.Word), count+1
			}
		}
		if done == 0 {
			return text, count, remaining
		}
		out.WriteString(text[done:])
		text = out.String()
	}
}

// A cursor follows rising offsets in a text, at a cost linear in all.
type cursor struct {
	text            string
	line            int
	start, end      int // of the line
	exempt          bool
	counted, column int // the column at an offset in the line
}

// exemption spares the line that holds it.
const exemption = "fuzzy:ignore"

func (c *cursor) moveTo(offset int) {
	if offset < c.end {
		return
	}
	passed := c.text[c.end:offset]
	c.line += strings.Count(passed, "\n")
	if returns := strings.Count(passed, "\r"); returns > 0 {
		c.line += returns - strings.Count(passed, "\r\n")
	}
	c.start = c.end + strings.LastIndexAny(passed, "\r\n") + 1
	for c.end = offset; c.end < len(c.text) && c.text[c.end] != '\n' && c.text[c.end] != '\r'; {
		c.end++
	}
	c.exempt = strings.Contains(c.text[c.start:c.end], exemption)
	c.counted, c.column = c.start, 1
}

func (c *cursor) columnOf(offset int) int {
	c.counted, c.column = offset, c.column+utf8.RuneCountInString(c.text[c.counted:offset])
	return c.column
}
