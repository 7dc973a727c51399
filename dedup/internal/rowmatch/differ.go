// A similarity says how much two cells differ, but not how. "Cotton Shirt" is
// as close to "Coton Shirt" as to "Cotton Skirt", and only the first is a slip.
// So the words that two cells do not share are paired off, and each pair is
// judged by its kind of edit and by whether the table uses both spellings.

package rowmatch

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/kernels/edit"
)

// A change is a kind of difference. They go from the least to the greatest.
type change uint8

const (
	unchanged change = iota
	slipped          // only as typing, spacing or order changes a text
	doubtful         // a short form, or a slip that could make another word
	lookalike        // spelled nearly alike, but probably another word
	extended         // one has more words
	replaced         // each has words that the other lacks
)

// A difference is how two cells differ.
type difference struct {
	change   change
	shared   int  // words that they have in common, or nearly
	unshared int  // the other words, of the cell that has more
	marks    int  // how many of the two cells have a mark among those
	noisy    bool // some word slipped or was cut short
}

// A differ tells how cells differ. It belongs to one goroutine.
type differ struct {
	x, y []string // the words that have no partner yet
	same []string // the words that the last two cells both have
}

// mostPairedWords bounds the quadratic work on two cells.
const mostPairedWords = 64

// cells compares two values of a column, neither of which is empty.
func (f *differ) cells(c *column, x, y *value) difference {
	sameNumbers := x.numbers() == y.numbers()
	f.same = f.same[:0]
	switch {
	case x == y:
		return difference{shared: 1}
	case x.joined() == y.joined() && (sameNumbers || x.letters >= 7 && x.isNumeric()):
		return difference{change: slipped, shared: 1}
	}
	d := difference{change: slipped}
	f.x, f.y = slices.AppendSeq(f.x[:0], strings.FieldsSeq(x.words())), slices.AppendSeq(f.y[:0], strings.FieldsSeq(y.words()))
	f.trimEnds()
	if words := max(len(f.x), len(f.y)); words > mostPairedWords {
		return difference{change: replaced, shared: 1, unshared: words, noisy: true}
	}
	d.shared = len(f.same)
	f.pairOff(&d, func(a, b string) bool {
		if a == b {
			f.same = append(f.same, a)
		}
		return a == b
	})
	if len(f.x)+len(f.y) == 0 && !sameNumbers { // 3 by 4 is not 4 by 3
		return difference{change: replaced, shared: d.shared, unshared: 1, marks: 2}
	}
	d.noisy = len(f.x)+len(f.y) == 0
	f.x, f.y = d.joinWords(f.x, f.y)
	f.y, f.x = d.joinWords(f.y, f.x)
	for _, most := range [...]change{doubtful, lookalike} {
		f.pairOff(&d, func(a, b string) bool {
			kind := c.wordChange(a, b)
			if min(len(a), len(b)) <= 2 && x.numberBits != 0 && c.role != address && !(isMark(a) && isMark(b)) {
				kind = replaced // the suffix of a model is short for nothing
			}
			if kind <= most {
				d.change, d.noisy = max(d.change, kind), d.noisy || kind <= doubtful
			}
			return kind <= most
		})
	}
	f.weighRest(c, x, y, &d)
	if d.change > lookalike && sameNumbers && x.letters >= 8 && strings.Count(x.words(), " ") != strings.Count(y.words(), " ") && d.marks == 0 &&
		len(f.x) > 0 && len(f.y) > 0 && edit.OSA(x.joined(), y.joined(), 1) <= 1 { // a slip and a stray space
		d.change, d.noisy = doubtful, true
	}
	return d
}

// trimEnds removes the words that both texts start or end with.
func (f *differ) trimEnds() {
	first := 0
	for first < min(len(f.x), len(f.y)) && f.x[first] == f.y[first] {
		first++
	}
	f.same, f.x, f.y = append(f.same, f.x[:first]...), slices.Delete(f.x, 0, first), slices.Delete(f.y, 0, first)
	for len(f.x) > 0 && len(f.y) > 0 && f.x[len(f.x)-1] == f.y[len(f.y)-1] {
		f.same, f.x, f.y = append(f.same, f.x[len(f.x)-1]), f.x[:len(f.x)-1], f.y[:len(f.y)-1]
	}
}

// pairOff removes the pairs of words that match.
func (f *differ) pairOff(d *difference, match func(a, b string) bool) {
	f.x = slices.DeleteFunc(f.x, func(a string) bool {
		at := slices.IndexFunc(f.y, func(b string) bool { return match(a, b) })
		if at >= 0 {
			f.y = slices.Delete(f.y, at, at+1)
			d.shared++
		}
		return at >= 0
	})
}

// joinWords removes each word of wholes that some words of parts spell, in full
// or by their initials.
func (d *difference) joinWords(wholes, parts []string) (_, _ []string) {
	wholes = slices.DeleteFunc(wholes, func(whole string) bool {
		for from := 0; from < len(parts)-1 && !isDigit(whole[0]); from++ {
			rest, to := whole, from
			for ; to < len(parts) && strings.HasPrefix(rest, parts[to]); to++ {
				rest = rest[len(parts[to]):]
			}
			if rest != "" && len(whole) >= 3 {
				for rest, to = whole, from; to < len(parts) && rest != "" && rest[0] == parts[to][0]; to++ {
					rest = rest[1:]
				}
			}
			if rest == "" && to-from > 1 {
				parts, d.shared, d.noisy = slices.Delete(parts, from, to), d.shared+1, true
				return true
			}
		}
		return false
	})
	return wholes, parts
}

// weighRest accounts for the words that found no partner.
func (f *differ) weighRest(c *column, x, y *value, d *difference) {
	if slices.ContainsFunc(f.x, isHonorific) && slices.ContainsFunc(f.y, isHonorific) {
		d.change, d.unshared, d.marks = replaced, 1, 2
		return
	}
	if d.shared > 0 {
		// In a list, as of authors, a lone letter is an initial.
		idle := func(word string) bool {
			return isFiller(word) || c.brief && isHonorific(word) || c.role == plain && c.lists && len(word) == 1 && x.numberBits|y.numberBits == 0
		}
		f.x, f.y = slices.DeleteFunc(f.x, idle), slices.DeleteFunc(f.y, idle)
	}
	d.unshared = max(len(f.x), len(f.y))
	for _, words := range [...][]string{f.x, f.y} {
		if slices.ContainsFunc(words, isMark) {
			d.marks++
		}
	}
	if len(f.x) > 0 && len(f.y) > 0 {
		d.change = replaced
	} else if d.unshared > 0 {
		d.change = extended
	}
}

// wordChange judges two different words of a column.
func (c *column) wordChange(a, b string) change {
	if isDigit(a[0]) || isDigit(b[0]) || isHonorific(a) && isHonorific(b) {
		return replaced
	}
	short, long := utf8.RuneCountInString(a), utf8.RuneCountInString(b)
	if short > long {
		a, b, short, long = b, a, long, short
	}
	switch cut := long - short; {
	case cut >= 2 && strings.HasPrefix(b, a) && (short <= 3 || cut >= 4) && !(isMark(a) && isMark(b) && long <= 4),
		cut >= 2 && isContraction(a, b), listed(b, longForms(a)):
		return doubtful
	case cut >= 2 && strings.HasPrefix(b, a):
		return lookalike
	case long <= 2, long == 3 && (min(c.uses[a], c.uses[b]) > 1 || !isLetter(a[0])), cut > 2, isMark(a) && isMark(b):
		return replaced
	}
	switch edits := edit.OSA(a, b, 2); {
	case edits == 1 && long == 3:
		return lookalike
	case edits == 1:
		return c.oneEdit(a, b, long)
	case edits == 2 && long >= 9 && min(c.uses[a], c.uses[b]) == 1 && max(c.uses[a], c.uses[b]) > 2:
		return doubtful
	case edits == 2 && long >= 6:
		return lookalike
	}
	return replaced
}

// isContraction reports whether short is long without its vowels and perhaps
// more, as "Rd" is.
func isContraction(short, long string) bool {
	if len(short) < 2 || short[0] != long[0] || !isLetter(short[0]) || strings.ContainsAny(short[1:], "aeiouy") || isMark(short) && isMark(long) && len(long) <= 4 {
		return false
	}
	for i := 0; i < len(long) && short != ""; i++ {
		if long[i] == short[0] {
			short = short[1:]
		}
	}
	return short == ""
}

// oneEdit judges words that are one edit apart. b is no shorter than a, and has
// so many letters.
func (c *column) oneEdit(a, b string, letters int) change {
	var room [2][32]rune
	x, y := edit.AppendLetters(room[0][:0], a), edit.AppendLetters(room[1][:0], b)
	at := 0
	for at < len(x) && x[at] == y[at] {
		at++
	}
	rarer, commoner := min(c.uses[a], c.uses[b]), max(c.uses[a], c.uses[b])
	// Even in a vast table, any one slip is far rarer than its word.
	bothInUse := rarer > 1 && 40*rarer >= commoner
	oneInUse := !bothInUse && commoner > 2 && letters >= 5
	inserted, last := len(x) < len(y), at == len(y)-1
	switch {
	case inserted && last && y[at] == 'i': // a Roman numeral
		return lookalike
	case inserted && at > 0 && y[at] == y[at-1], !inserted && !last && x[at+1] != y[at+1]: // doubled, or swapped
		if bothInUse {
			return doubtful
		}
		return slipped
	case inserted && last && y[at] == 's' && letters >= 5:
		return doubtful
	case bothInUse && rarer > 2:
		return lookalike
	case last && (isEnding(y[at]) || !inserted && isEnding(x[at])): // Daniel and Daniela
		return lookalike
	case last, at == 0, bothInUse:
		if oneInUse || letters >= 7 {
			return doubtful
		}
		return lookalike
	case oneInUse, inserted && letters >= 7:
		return slipped
	case !inserted && letters <= 4:
		return lookalike
	}
	return doubtful
}

// isEnding reports whether a last letter often marks gender.
func isEnding(r rune) bool { return strings.ContainsRune("aeioаяαη", r) }
