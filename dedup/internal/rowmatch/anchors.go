// An address, a telephone number, a birth date or the like anchors two rows that
// share it. They are then one thing, or of one household, and what else differs
// matters little.

package rowmatch

import (
	"slices"
	"strings"

	"github.com/fuzzy/fuzzy/kernels/edit"
)

// hearAnchors looks at what can confirm a name. It returns an address,
// telephone or e-mail that does not, or -1.
func (w *worker) hearAnchors(h *hearing) (moved int) {
	moved = -1
	birth, born := proves, -1
	for at := range w.columns {
		c := &w.columns[at]
		if c.withAddress && h.agreements[at] <= full && w.sameNameAndHouse(*c, w.cell(h.a, at), w.cell(h.b, at)) {
			h.anchored, h.settled = true, h.settled|columnBit(at)
		}
		if h.agreements[at] > full || c.role == plain || !w.named && c.role != code {
			continue
		}
		x, y := w.cell(h.a, at), w.cell(h.b, at)
		confirms := false
		switch c.role {
		case birthDate: // year, month and day may each have a column
			vote := voteOnNumbers(x, y)
			if vote == doubts && w.birthColumns > 1 && edit.OSA(x.joined(), y.joined(), 1) <= 1 {
				vote = inclines
			}
			if vote == inclines && birth == inclines { // a second slip
				vote = doubts
			}
			birth, born = min(birth, vote), at
		case personalNumber:
			vote := voteOnPersonalNumbers(x, y)
			confirms = vote > 0
			h.vote(at, vote, kinship)
		case address:
			if x.isNumeric() && y.isNumeric() {
				continue
			}
			confirms = h.agreements[at] >= full/2 && numberAgreement(x, y) > 0 || w.differ.cells(c, x, y).change <= extended
		case phone:
			confirms = voteOnNumbers(x, y) > 0 || min(x.letters, y.letters) >= 7 && (strings.HasSuffix(x.joined(), y.joined()) || strings.HasSuffix(y.joined(), x.joined()))
		case email: // a person may have several, and a household may share one
			if confirms = x.numbers() == y.numbers() && edit.OSA(x.joined(), y.joined(), 1) <= 1; x == y {
				h.vote(at, inclines, kinship)
			}
		case code:
			confirms = x.joined() == y.joined()
		}
		if h.anchored = h.anchored || confirms; c.role.isContact() && !confirms {
			moved = at
		}
	}
	if born >= 0 {
		h.vote(born, birth, kinship)
		h.anchored = h.anchored || birth > 0 && w.namesAgree(h, birth == agrees)
	}
	return moved
}

// sameNameAndHouse compares two cells that each hold a name and an address.
func (w *worker) sameNameAndHouse(c column, x, y *value) bool {
	nameX, houseX, streetX := cutAtHouse(x.words())
	nameY, houseY, streetY := cutAtHouse(y.words())
	if houseX == "" || houseX != houseY || streetX != streetY || numberAgreement(x, y) < full {
		return false
	}
	a, b := newValue([]byte(nameX), &w.names), newValue([]byte(nameY), &w.names)
	c.brief = isBrief(nameX) && isBrief(nameY)
	return w.voteOnNames(&c, w.differ.cells(&c, &a, &b), true, false) == 0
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
