// However high two rows score, they are different things if they contradict
// each other, and then score 0. What counts as a contradiction depends on the
// role of the column:
//
//   - Another name, birth date or personal number, unless the others of these
//     outvote it. An address has no vote, as a household shares it.
//   - Another size, code, price or day.
//   - Another address, telephone and e-mail, so that only the name is left.
//   - Another word or number anywhere, unless an address or the like anchors the
//     pair, or the table has shown that this column varies among duplicates.

package rowmatch

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/fuzzy/fuzzy/kernels/edit"
)

// A verdict is what the differences of two rows say.
type verdict struct {
	contrasts uint64 // the columns that part the rows if they are strict
	veto      int32  // a column that parts them anyway, plus one
	given     bool
	anchored  bool // they share an address, a birth date or the like
	noisy     bool // they show a slip, so were probably entered apart
	sure      bool // they need no high score
	far       bool // they differ by more than spelling
}

func columnBit(column int) uint64 { return 1 << (uint(column) % 64) }

// parting returns a column that keeps two rows apart, or -1.
func (m *model) parting(v *verdict) int {
	if strict := v.contrasts & m.strict; v.veto == 0 && strict != 0 {
		return bits.TrailingZeros64(strict)
	}
	return int(v.veto) - 1
}

// Votes on whether two rows are one person. A sum of doubts or less parts them.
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
	worst, objector int // the lowest vote, and its column
	sameName        bool
}

func (h *hearing) vote(column, vote int) {
	if h.votes += vote; vote < h.worst {
		h.worst, h.objector = vote, column
	}
}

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
		c := &w.columns[at]
		if agreements[at] > full {
			h.sure = h.sure && (h.anchored || agreements[at] == nothing)
		} else if c.role == name || c.role == sex || c.role >= variant || !h.anchored {
			w.hearColumn(&h, at)
		}
	}
	if h.votes <= doubts {
		h.veto = int32(h.objector + 1)
	}
	if moved >= 0 && !h.anchored && !w.Linking {
		h.part(moved)
	}
	h.sure = h.sure && (h.sameName || !h.anchored)
	return h.verdict
}

// hearAnchors looks at what can confirm a name. It returns an address,
// telephone or e-mail that does not, or -1.
func (w *worker) hearAnchors(h *hearing) (moved int) {
	moved = -1
	birth, born := proves, -1
	for at := range w.columns {
		c := &w.columns[at]
		if h.agreements[at] > full || c.role == plain || !w.named && c.role != code {
			continue
		}
		x, y := w.cell(h.a, at), w.cell(h.b, at)
		confirms := false
		switch c.role {
		case birthDate: // year, month and day may each have a column
			birth, born = min(birth, voteOnNumbers(x, y)), at
		case personalNumber:
			vote := voteOnPersonalNumbers(x, y)
			confirms = vote > 0
			h.vote(at, vote)
		case address:
			if x.isNumeric() && y.isNumeric() {
				continue
			}
			confirms = h.agreements[at] >= full/2 && numberAgreement(x, y) > 0 || w.differ.cells(c, x, y).change <= extended
		case phone:
			confirms = voteOnNumbers(x, y) > 0 || min(x.letters, y.letters) >= 7 && (strings.HasSuffix(x.joined(), y.joined()) || strings.HasSuffix(y.joined(), x.joined()))
		case email: // a person may have several, and a household may share one
			if confirms = x.numbers() == y.numbers() && edit.OSA(x.joined(), y.joined(), 1) <= 1; x == y {
				h.vote(at, inclines)
			}
		case code:
			confirms = x.joined() == y.joined()
		}
		if h.anchored = h.anchored || confirms; c.role.isContact() && !confirms {
			moved = at
		}
	}
	if born >= 0 {
		h.vote(born, birth)
		h.anchored = h.anchored || birth > 0 && w.namesAgree(h, birth == agrees)
	}
	return moved
}

// namesAgree reports whether the name and the surname do, or nearly. A birth
// date anchors nothing without them: in a large table, many people share each.
func (w *worker) namesAgree(h *hearing, nearly bool) bool {
	for at := range w.columns {
		agreement, r := h.agreements[at], w.columns[at].role
		if (r == name || r == surname) && agreement != full && !(nearly && full/2 <= agreement && agreement < full) {
			return false
		}
	}
	return true
}

func (w *worker) hearColumn(h *hearing, at int) {
	c, x, y := &w.columns[at], w.cell(h.a, at), w.cell(h.b, at)
	d := w.differ.cells(c, x, y)
	if d.change > doubtful {
		if there, back := w.strayed(x, at, h.a, h.b), w.strayed(y, at, h.b, h.a); there && back || h.anchored && (there || back) {
			d = difference{change: slipped, noisy: true}
		}
	}
	switch {
	case c.role == name:
		if hasMiddleInitial(d, x, y) {
			d.change = doubtful
		}
		h.vote(at, w.voteOnNames(c, d, h.anchored, isUnspaced(x) && isUnspaced(y)))
		h.sameName = d.change <= doubtful
	case c.role == sex && d.change > doubtful:
		h.vote(at, doubts)
	case c.role >= variant && d.change > doubtful && (c.role == variant || !w.Linking):
		h.part(at)
	}
	if h.anchored {
		return
	}
	unsupported := d.change == doubtful && (c.role == email || !w.supports(h, at))
	if d.change > doubtful || unsupported {
		h.contrasts |= columnBit(at)
	}
	h.noisy, h.sure, h.far = h.noisy || d.noisy && !unsupported, h.sure && d.change <= slipped, h.far || d.change > lookalike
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
		if c.guessed { // so that a birth date outvotes it
			return doubts - inclines
		}
		return denies
	case d.change == lookalike && short && wary, d.change == extended && slight && (d.marks > 0 && (wary || !anchored && d.unshared == 1) || unspaced):
		return doubts
	}
	return 0
}

// voteOnNumbers compares dates or numbers, however they are written.
func voteOnNumbers(x, y *value) int {
	a, b := x.joined(), y.joined()
	sameParts := x.numberBits == y.numberBits && numberAgreement(x, y) == full
	if a == b || sameParts && min(len(a), len(b)) > 4 {
		return agrees
	}
	shorter := min(len(a), len(b))
	switch edits := edit.OSA(a, b, 2); {
	case edits <= 1 && shorter >= 6:
		return inclines
	case numberAgreement(x, y) == full, shorter >= 6 && sameDigits(a, b):
		return 0
	}
	return doubts
}

// voteOnPersonalNumbers allows for twins, whose numbers may be consecutive.
func voteOnPersonalNumbers(x, y *value) int {
	a, b := x.joined(), y.joined()
	switch vote := voteOnNumbers(x, y); {
	case vote == agrees:
		return proves
	case vote == inclines && a[:len(a)-1] != b[:len(b)-1]:
		return proves - 1
	case vote == doubts && (min(len(a), len(b)) < 6 || edit.OSA(a, b, 2) > 2):
		return doubts
	}
	return inclines
}

func sameDigits(a, b string) bool {
	x, y := []byte(a), []byte(b)
	slices.Sort(x)
	slices.Sort(y)
	return slices.Equal(x, y)
}
