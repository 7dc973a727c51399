// However high two rows score, they are different things if they contradict
// each other, and then score 0. A veto is final:
//
//   - Another name or sex, unless a birth date or personal number outvotes it.
//     An address has no vote, as a household shares it.
//   - Within one table, another size, model or article code.
//
// Any other contradiction is an objection, which the table may excuse.

package rowmatch

import (
	"math/bits"
	"strings"

	"github.com/fuzzy/fuzzy/kernels/edit"
)

// A ground is a kind of objection to a match.
type ground uint8

const (
	spelling ground = iota // a letter or a digit, that could make another word or number
	wording                // other words, or more
	marking                // other numbers, sizes or colours
	kinship                // what tells twins, or a father and a son, apart
	moving                 // nothing confirms the name
	grounds
)

// objections has a bit for each column that objects on each ground.
type objections [grounds]uint64

func columnBit(column int) uint64 { return 1 << (uint(column) % 64) }

// without returns the columns that object on a ground that is not excused.
func (o *objections) without(excused *objections) (columns uint64) {
	for g := range grounds {
		columns |= o[g] &^ excused[g]
	}
	return columns
}

// A verdict is what the differences of two rows say.
type verdict struct {
	objections objections // these part the rows unless they are excused
	veto       int32      // a column that parts them anyway, plus one
	given      bool
	anchored   bool // they share an address, a birth date or the like
	noisy      bool // they show a slip, so were probably entered apart
	sure       bool // they need no high score
	far        bool // they differ by more than spelling
}

// parting returns a column that keeps two rows apart, or -1.
func (m *model) parting(v *verdict) int {
	if columns := v.objections.without(&m.excused); v.veto == 0 && columns != 0 {
		return bits.TrailingZeros64(columns)
	}
	return int(v.veto) - 1
}

// Votes on whether two rows are one person. A sum of doubts or less objects,
// and one that is lower than for twins is a veto.
const (
	proves   = 4
	agrees   = 2
	inclines = 1
	doubts   = -2
	denies   = -5
)

// A hearing gathers the verdict on one pair of rows.
type hearing struct {
	verdict
	a, b            int
	agreements      []uint8
	votes           int
	worst, objector int    // the lowest vote, and its column
	ground          ground // of that vote
	sameName        bool
	settled         uint64 // the columns whose name and address are both the same
}

func (h *hearing) vote(column, vote int, g ground) {
	if h.votes += vote; vote < h.worst {
		h.worst, h.objector, h.ground = vote, column, g
	}
}

func (h *hearing) object(g ground, column int) { h.objections[g] |= columnBit(column) }

func (h *hearing) part(column int) {
	if h.veto == 0 {
		h.veto = int32(column + 1)
	}
}

// judge returns the verdict on two rows with the given agreements.
func (w *worker) judge(a, b int, agreements []uint8) verdict {
	h := hearing{verdict: verdict{given: true}, a: a, b: b, agreements: agreements}
	if w.Loose {
		return h.verdict
	}
	moved := w.hearAnchors(&h)
	h.sure = true
	for at := range w.columns {
		if agreements[at] > full {
			h.sure = h.sure && (h.anchored || agreements[at] == nothing)
		} else {
			w.hearColumn(&h, at)
		}
	}
	switch {
	case h.votes > doubts:
	case h.votes < denies+agrees || w.columns[h.objector].role == sex:
		h.part(h.objector)
	default:
		h.object(h.ground, h.objector)
	}
	if moved >= 0 && !h.anchored && !w.Linking {
		h.object(moving, moved)
	}
	h.sure = h.sure && (h.sameName || !h.anchored)
	return h.verdict
}

func (w *worker) hearColumn(h *hearing, at int) {
	c, x, y := &w.columns[at], w.cell(h.a, at), w.cell(h.b, at)
	d := w.differ.cells(c, x, y)
	if d.change > doubtful {
		if there, back := w.strayed(x, at, h.a, h.b), w.strayed(y, at, h.b, h.a); there && back || h.anchored && (there || back) {
			d = difference{change: slipped, noisy: true}
		}
	}
	if c.role == name && hasMiddleInitial(d, x, y) {
		d.change = doubtful
	}
	unsupported := !h.anchored && d.change == doubtful && (c.role == email || !w.supports(h, at))
	if h.noisy = h.noisy || d.noisy && !unsupported; !h.anchored {
		h.sure, h.far = h.sure && d.change <= slipped, h.far || d.change > lookalike
	}
	if d.change <= doubtful && !unsupported {
		h.sameName = h.sameName || c.role == name
		return
	}
	g := groundOf(d, x, y)
	switch differs := d.change > doubtful; {
	case c.role == name && h.settled&columnBit(at) == 0:
		if vote := w.voteOnNames(c, d, h.anchored, isUnspaced(x) && isUnspaced(y)); vote == denies {
			h.vote(at, vote, kinship)
		} else {
			h.vote(at, vote, g)
		}
	case c.role == sex && differs:
		h.vote(at, doubts, kinship)
	case differs && (c.role == variant && w.Linking || c.role == event && !w.Linking):
		h.object(marking, at)
		return
	case differs && (c.role == variant || c.role == code) && !w.Linking:
		h.part(at)
	}
	if !w.Linking && (!h.anchored || c.suspect && d.marks > 0) {
		h.object(g, at)
	}
}

func groundOf(d difference, x, y *value) ground {
	switch {
	case d.change <= lookalike, (d.marks == 0 || x.isNumeric() && y.isNumeric()) && edit.OSA(x.joined(), y.joined(), 1) <= 1:
		return spelling
	case d.marks > 0:
		return marking
	}
	return wording
}

// supports reports whether two rows share so much that the doubtful difference
// just found is no accident. Jon and John Smith do; Ireland and Iceland do not.
func (w *worker) supports(h *hearing, column int) bool {
	const sharedBy = 4 // rows, at most
	elsewhere := 0.0
	for at, v := range w.row(h.a) {
		if at != column && v != 0 && v == w.row(h.b)[at] {
			elsewhere = max(elsewhere, w.surprise(w.values[v].count))
		}
	}
	here := 0.0
	for _, word := range w.differ.same {
		if !isDigit(word[0]) {
			here += w.surprise(w.columns[column].uses[word])
		}
	}
	return here+elsewhere >= w.surprise(sharedBy)
}

// strayed reports whether a text of the row own is in the column next to it in
// the other row, as when two names were swapped.
func (t *table) strayed(v *value, column, own, other int) bool {
	for _, at := range [...]int{column - 1, column + 1} {
		if 0 <= at && at < t.width && !v.isNumeric() && t.row(other)[at] != t.row(own)[at] && typoAgreement(v, t.cell(other, at)) > 0 {
			return true
		}
	}
	return false
}

// hasMiddleInitial reports whether two names differ as "Jo A Lee" and "Jo Lee".
func hasMiddleInitial(d difference, x, y *value) bool {
	if d.change != extended || d.shared != 2 || d.unshared != 1 {
		return false
	}
	if x.letters < y.letters {
		x = y
	}
	_, rest, _ := strings.Cut(x.words(), " ")
	return len(rest) > 2 && isLetter(rest[0]) && rest[1] == ' '
}

// isUnspaced reports whether most words are one character, as in Chinese.
func isUnspaced(v *value) bool { return 2*strings.Count(v.words(), " ") >= int(v.letters) }

// voteOnNames takes another word or two for another name. The long names of
// organisations vary more, so at one address those need another mark. So do
// long names in two tables, where the right partner scores higher anyway.
func (m *model) voteOnNames(c *column, d difference, anchored, unspaced bool) int {
	const fewWords = 2
	slight := d.unshared <= fewWords
	short := slight && d.shared <= fewWords && (c.brief || d.shared+d.unshared <= fewWords)
	wary := !m.Linking && (c.brief || !anchored)
	switch {
	case d.change == replaced && (short || unspaced || d.shared == 0 || slight && (d.marks == 2 || wary)):
		return denies
	case d.change == lookalike && short && wary, d.change == extended && slight && (d.marks > 0 && (wary || !anchored && d.unshared == 1) || unspaced):
		return doubts
	}
	return 0
}
