package report

import (
	"fmt"
	"unicode"

	"github.com/fuzzy/fuzzy/internal/wordfold"
	"github.com/fuzzy/fuzzy/metrics"
)

const (
	contextTokens = 14     // shown on each side of a change
	longestChange = 300    // tokens shown of one change
	mostChanges   = 100    // shown of one document
	mostTokens    = 30_000 // aligned of one document, from its first change on
)

// tokens are the words and punctuation marks of a text.
type tokens struct {
	text    string
	list    []string
	starts  []int // one more than list has
	bareEnd int   // a span that ends here has no space after it
}

func split(text string) tokens {
	t := tokens{text: text}
	start, last := -1, wordfold.Separator
	end := func(at int) {
		if start >= 0 {
			t.list, t.starts, start = append(t.list, text[start:at]), append(t.starts, start), -1
		}
	}
	for at, r := range text {
		class := wordfold.ClassOf(r)
		if start >= 0 && (class == wordfold.Mark || class == wordfold.Letter && last == wordfold.Letter) {
			continue
		}
		end(at)
		if last = class; !unicode.IsSpace(r) {
			start = at
		}
	}
	end(len(text))
	t.starts = append(t.starts, len(text))
	return t
}

// span returns some tokens, and then the space after the last.
func (t tokens) span(from, to int) (text, space string) {
	if from == to {
		return "", ""
	}
	end := t.starts[to-1] + len(t.list[to-1])
	if to == t.bareEnd {
		return t.text[t.starts[from]:end], ""
	}
	return t.text[t.starts[from]:end], t.text[end:t.starts[to]]
}

// A change turns the tokens from aFrom up to aTo into those from bFrom up to bTo.
type change struct{ aFrom, aTo, bFrom, bTo int }

// changes aligns two texts. whole is false if they were too long to finish.
func changes(a, b []string) (list []change, whole bool) {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	for same < min(len(a), len(b)) && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	a, b = a[same:], b[same:]
	whole = max(len(a), len(b)) <= mostTokens
	a, b = a[:min(len(a), mostTokens)], b[:min(len(b), mostTokens)]
	joins := false
	for _, step := range metrics.Tokens[string](metrics.Indel).Align(a, b, metrics.AlignGlobal).Steps {
		if step.Op != metrics.Keep {
			if !joins {
				list = append(list, change{aFrom: same + step.AStart, bFrom: same + step.BStart})
			}
			list[len(list)-1].aTo, list[len(list)-1].bTo = same+step.AEnd, same+step.BEnd
		}
		joins = step.Op != metrics.Keep
	}
	if !whole && len(list) > 1 { // the last may only be where the texts were cut
		list = list[:len(list)-1]
	}
	return list, whole
}

// shortened writes some tokens inside a tag, or only head and tail of them.
func (w writer) shortened(t tokens, from, to, head, tail int, tag string) {
	if to-from > head+tail+contextTokens {
		w.shortened(t, from, from+head, head, tail, tag)
		w.markup("<span class=gap>⋯</span>")
		from = to - tail
	}
	if text, space := t.span(from, to); tag == "" || text == "" {
		w.markup("%s%s", text, space)
	} else {
		w.markup("<"+tag+">%s</"+tag+">%s", text, space)
	}
}

// edits writes the changes from one text to another, each in its context.
func (w writer) edits(from, to string) {
	a, b := split(from), split(to)
	list, whole := changes(a.list, b.list)
	if len(list) == 0 {
		w.markup("<span class=note>The same text:</span> ")
		w.shortened(b, 0, len(b.list), 3*contextTokens, 0, "")
		return
	}
	at, head := 0, 0
	for _, c := range list[:min(len(list), mostChanges)] {
		w.shortened(b, at, c.bFrom, head, contextTokens, "")
		if c.bFrom < c.bTo { // the replacement follows at once
			a.bareEnd = c.aTo
		}
		w.shortened(a, c.aFrom, c.aTo, longestChange/2, longestChange/2, "del")
		w.shortened(b, c.bFrom, c.bTo, longestChange/2, longestChange/2, "ins")
		at, head = c.bTo, contextTokens
	}
	if whole && len(list) <= mostChanges {
		w.shortened(b, at, len(b.list), contextTokens, 0, "")
		return
	}
	w.markup("<span class=gap>⋯</span><span class=note>Only the first %s changes are shown.</span>", fmt.Sprint(min(len(list), mostChanges)))
}

// cell writes a cell, marking the words that first lacks, and the places where
// first has more.
func (w writer) cell(first, cell string) {
	a, b := split(first), split(cell)
	lower := metrics.Fold{Case: true}
	list, _ := changes(lower.ApplyAll(a.list), lower.ApplyAll(b.list))
	at := 0
	for _, c := range list {
		w.shortened(b, at, c.bFrom, longestChange, longestChange, "")
		if c.bFrom == c.bTo {
			lacking, _ := a.span(c.aFrom, min(c.aTo, c.aFrom+contextTokens))
			w.markup(`<mark class=lack title="lacks: %s"></mark>`, lacking)
		}
		w.shortened(b, c.bFrom, c.bTo, longestChange, longestChange, "mark")
		at = c.bTo
	}
	w.shortened(b, at, len(b.list), longestChange, longestChange, "")
}

// digits writes a code, marking the digits that differ from those of first.
func (w writer) digits(first, code string) {
	for i := range len(code) {
		if i < len(first) && first[i] == code[i] {
			w.markup("%s", code[i:i+1])
		} else {
			w.markup("<mark>%s</mark>", code[i:i+1])
		}
	}
}
