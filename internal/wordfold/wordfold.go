// Package wordfold reduces text to its words, as near-duplicate search sees
// them. A word is a run of letters, digits and marks after NFKC and case
// folding. In scripts written without spaces, each character is a word, with
// the marks on it. A byte that is not valid UTF-8 counts as a letter, so that
// text in another encoding is never mistaken for punctuation.
package wordfold

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// A Class is the part that a character plays in words.
type Class uint8

// The classes.
const (
	Separator Class = iota
	Letter          // or digit
	Mark            // stays with the character before it
	Alone           // a word by itself
)

// ClassOf returns the class of a character as it stands.
func ClassOf(r rune) Class {
	switch {
	case unicode.IsMark(r):
		return Mark
	case !unicode.IsLetter(r) && !unicode.IsNumber(r):
		return Separator
	case r >= 0x0E00 && !unicode.IsDigit(r) &&
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return Alone
	}
	return Letter
}

// Fold returns text in NFKC with its case folded.
func Fold(text string) string {
	return norm.NFKC.String(cases.Fold().String(norm.NFKC.String(text)))
}

// A Folder remembers how characters fold, as Unicode's tables are slow to
// consult. The zero value is ready. It belongs to one goroutine.
type Folder struct {
	pages    []*[256]character
	clusters map[string]string
}

// A character is what is known of one code point.
type character struct {
	folded   rune // if simple
	class    Class
	known    bool
	simple   bool // folds to one character, which has the class
	attaches bool // may change, or be changed by, the character before it
}

const mostClusters = 1 << 14

func (f *Folder) character(r rune) *character {
	if page := f.pages[r>>8]; page != nil && page[r&255].known {
		return &page[r&255]
	}
	return f.learn(r)
}

func (f *Folder) learn(r rune) *character {
	if f.pages[r>>8] == nil {
		f.pages[r>>8] = new([256]character)
	}
	text := string(r)
	folded := Fold(text)
	first, size := utf8.DecodeRuneInString(folded)
	c := &f.pages[r>>8][r&255]
	*c = character{
		folded: first, class: ClassOf(first), known: true, simple: size == len(folded),
		attaches: !norm.NFKC.PropertiesString(text).BoundaryBefore() || !norm.NFKC.PropertiesString(folded).BoundaryBefore(),
	}
	return c
}

// Append appends the words of text to dst, with one or more spaces between
// them and perhaps around them.
func (f *Folder) Append(dst []byte, text string) []byte {
	if f.pages == nil {
		f.pages, f.clusters = make([]*[256]character, (unicode.MaxRune+1)>>8), map[string]string{}
	}
	w := writer{out: dst}
	// The latest cluster is written at once, and taken back if more attaches to it.
	cluster, before := 0, w
	for at := 0; at < len(text); {
		r, size := rune(text[at]), 1
		if r >= utf8.RuneSelf {
			if r, size = utf8.DecodeRuneInString(text[at:]); size == 1 {
				w = w.write(utf8.RuneError, Letter)
				w.out = append(w.out[:len(w.out)-3], text[at])
				at++
				cluster, before = at, w
				continue
			}
		}
		c := f.character(r)
		if !c.attaches {
			cluster, before = at, w
		}
		if at += size; c.simple && !c.attaches {
			w = w.write(c.folded, c.class)
			continue
		}
		at = f.clusterEnd(text, at)
		w.out, w.alone = w.out[:len(before.out)], before.alone
		for _, r := range f.foldCluster(text[cluster:at]) {
			w = w.write(r, f.character(r).class)
		}
	}
	return w.out
}

func (f *Folder) clusterEnd(text string, from int) int {
	for at, r := range text[from:] {
		if !f.character(r).attaches {
			return from + at
		}
	}
	return len(text)
}

func (f *Folder) foldCluster(cluster string) string {
	folded, ok := f.clusters[cluster]
	if !ok {
		if len(f.clusters) == mostClusters {
			clear(f.clusters)
		}
		cluster = strings.Clone(cluster)
		folded = Fold(cluster)
		f.clusters[cluster] = folded
	}
	return folded
}

type writer struct {
	out   []byte
	alone bool // the last word takes only marks
}

func (w writer) write(r rune, class Class) writer {
	switch {
	case class == Separator:
		return writer{append(w.out, ' '), false}
	case class == Alone, class == Letter && w.alone:
		w = writer{append(w.out, ' '), class == Alone}
	}
	w.out = utf8.AppendRune(w.out, r)
	return w
}
