// People who live together share a surname, an address and often a telephone:
// most of a row. No statistic tells a table of such households from a table of
// duplicates with an unreliable name column, so this one piece of knowledge is
// built in. What belongs to the person alone has a vote, and can veto a match.

package rowmatch

import (
	"slices"
	"strings"

	"github.com/fuzzy/fuzzy/kernels/edit"
)

// A role is what a column says about a person.
type role uint8

const (
	noRole role = iota
	givenName
	fullName
	someName // text that may be a name
	birthDate
	someDate // a date that may be that of birth
	personalNumber
	email
)

// Votes. A sum of veto or less keeps two rows apart.
const (
	agrees   = 2
	inclines = 1
	doubts   = -1
	objects  = -2
	veto     = -2
)

type people struct {
	roles []role
	// strict makes another birth date outweigh the same name, as for a father
	// and a son. Otherwise it is taken for a mistake.
	strict bool
}

func roleOfName(words string) role {
	joined := strings.ReplaceAll(words, " ", "")
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(joined, part) })
	}
	is := func(names ...string) bool {
		return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return slices.Contains(names, word) })
	}
	switch {
	case has("firstname", "given", "forename", "vorname", "prenom", "voornaam", "fornamn", "fornavn"), is("fname"), joined == "first":
		return givenName
	case has("place", "city", "country", "lieu", "lugar", "geburtsort", "geburtsname", "birthname"):
		return noRole
	case has("birth", "geburt", "naissance", "nacimiento", "nascita", "nascimento", "geboorte"), is("dob", "born", "bday"):
		return birthDate
	case has("socsec", "socialsec", "passport", "nationalid"), is("ssn", "nhs"):
		return personalNumber
	case has("email"):
		return email
	case has("last", "surname", "family", "nachname", "middle", "street", "lname"):
		return noRole
	case has("name"), is("nom", "nombre", "nome", "naam", "person", "customer", "patient", "contact", "member"):
		return fullName
	}
	return noRole
}

func newPeople(o *Options) *people {
	p := &people{roles: make([]role, len(o.Compared))}
	var c cleaner
	for column, at := range o.Compared {
		if at < len(o.Header) {
			p.roles[column] = roleOfName(string(c.words(o.Header[at])))
		}
	}
	return p
}

// inSpokenOrder turns "Smith, Jo" into "Jo Smith".
func (p *people) inSpokenOrder(column int, cell string) string {
	if p.roles[column] == fullName {
		if surname, given, ok := strings.Cut(cell, ","); ok && !strings.Contains(surname, " ") {
			return given + " " + surname
		}
	}
	return cell
}

// checkContent drops the roles that the cells belie, and guesses those that no
// header gave.
func (p *people) checkContent(t *table) {
	mostly := func(column int, is func(*value) bool) bool {
		yes, all := 0, 0
		t.eachValue(column, func(v *value) {
			if all++; is(v) {
				yes++
			}
		})
		return all > 0 && 100*yes >= 85*all
	}
	for column, r := range p.roles {
		switch {
		case r == fullName && !mostly(column, looksLikeFullName):
			p.roles[column] = someName
		case r == birthDate && !mostly(column, func(v *value) bool { return v.numbers != "" }):
			p.roles[column] = noRole
		}
	}
	guess := func(guessed role, is func(*value) bool, known ...role) {
		for column, r := range p.roles {
			if r == noRole && !slices.ContainsFunc(p.roles, func(r role) bool { return r == guessed || slices.Contains(known, r) }) && mostly(column, is) {
				p.roles[column] = guessed
			}
		}
	}
	guess(someDate, looksLikeDate, birthDate)
	guess(someName, func(v *value) bool { return v.numbers == "" }, givenName, fullName)
	// One name decides: a column of employers' names must not outvote it.
	best := slices.IndexFunc(p.roles, func(r role) bool { return r == givenName })
	for _, r := range []role{fullName, someName} {
		if best < 0 {
			best = slices.Index(p.roles, r)
		}
	}
	for column, r := range p.roles {
		if column != best && (r == givenName || r == fullName || r == someName) {
			p.roles[column] = noRole
		}
	}
}

func looksLikeFullName(v *value) bool {
	spaces := strings.Count(v.words, " ")
	return v.numbers == "" && 1 <= spaces && spaces <= 2
}

func looksLikeDate(v *value) bool {
	isYear := func(s string) bool { return len(s) == 4 && (s[:2] == "19" || s[:2] == "20") }
	if parts := strings.Fields(v.words); len(parts) == 3 {
		return isYear(parts[0]) && len(parts[2]) <= 2 || isYear(parts[2]) && min(len(parts[0]), len(parts[1])) <= 2
	}
	return len(v.numbers) == 8 && v.numbers == v.words && isYear(v.words[:4])
}

// A ballot is the votes on one pair of rows.
type ballot struct{ name, birth, others int }

// differ reports whether two rows, with the given agreements, are two people.
func (p *people) differ(t *table, a, b int, agreements []uint8) bool {
	votes := p.poll(t, a, b, agreements)
	if p.strict && votes.birth == objects {
		votes.name = min(votes.name, 0)
	}
	if votes.name == objects && votes.birth == inclines { // by chance, one date in a hundred is this close
		votes.birth = 0
	}
	return votes.name+votes.birth+votes.others <= veto
}

func (p *people) poll(t *table, a, b int, agreements []uint8) (votes ballot) {
	for column, r := range p.roles {
		if r == noRole || agreements[column] > full {
			continue
		}
		x, y := &t.values[t.row(a)[column]], &t.values[t.row(b)[column]]
		equal := agreements[column] == full
		switch r {
		case givenName, fullName, someName:
			if votes.name = agrees; !equal {
				votes.name = r.voteOnNames(x, y)
			}
			if votes.name < 0 && (t.nameMoved(x, column, a, b) || t.nameMoved(y, column, b, a)) {
				votes.name = 0
			}
		case birthDate: // year, month and day may each have a column
			if vote := voteOnNumbers(x, y); votes.birth == 0 || vote < votes.birth {
				votes.birth = vote
			}
		case someDate:
			if voteOnNumbers(x, y) <= 0 {
				votes.birth = doubts
			}
		case personalNumber:
			votes.others += voteOnNumbers(x, y)
		case email: // a person may have several, and a household may share one
			if equal {
				votes.others += inclines
			}
		}
	}
	return votes
}

// nameMoved reports whether a name of the row own is in the column next to it
// in the other row.
func (t *table) nameMoved(name *value, column, own, other int) bool {
	for _, at := range [...]int{column - 1, column + 1} {
		if 0 <= at && at < t.width && t.row(other)[at] != t.row(own)[at] && typoAgreement(name, &t.values[t.row(other)[at]]) > 0 {
			return true
		}
	}
	return false
}

func (r role) voteOnNames(x, y *value) int {
	firstX, restX, _ := strings.Cut(x.words, " ")
	firstY, restY, _ := strings.Cut(y.words, " ")
	replaced := replacesWord(x.words, y.words)
	switch {
	case r == givenName && replaced && typoAgreement(x, y) < 0.7:
		return objects
	case r == givenName && min(x.count, y.count) > 3 && !sharesWord(x.words, y.words) && min(len(firstX), len(firstY)) > 1:
		// Two names that are both in use are no slip of the finger.
		if strings.HasPrefix(firstX, firstY) || strings.HasPrefix(firstY, firstX) {
			return 0
		}
		return objects
	case r == fullName && sharesWord(restX, restY) && !resemblesAny(firstX, y.words) && !resemblesAny(firstY, x.words):
		return objects
	case r != givenName && replaced:
		return doubts
	}
	return 0
}

// voteOnNumbers compares dates or numbers, however they are written.
func voteOnNumbers(x, y *value) int {
	if x.joined == y.joined || numberAgreement(x.numbers, y.numbers) == full && len(x.numbers) > 4 && len(y.numbers) > 4 {
		return agrees
	}
	shorter := min(len(x.joined), len(y.joined))
	switch edits := edit.OSA(x.joined, y.joined, 2); {
	case edits <= 1 && shorter >= 6:
		return inclines
	case edits <= 1, edits == 2 && shorter >= 6, numberAgreement(x.numbers, y.numbers) == full, sameDigits(x.joined, y.joined):
		return 0
	}
	return objects
}

func sameDigits(a, b string) bool {
	var surplus [256]int8
	for i := range min(len(a), len(b)) {
		surplus[a[i]]++
		surplus[b[i]]--
	}
	return len(a) == len(b) && surplus == [256]int8{}
}

// replacesWord reports whether each text has a word that the other lacks.
func replacesWord(a, b string) bool {
	const mostBytes = 100 // a longer text is no name
	lacks := func(words, others string) bool {
		for word := range strings.SplitSeq(words, " ") {
			if !resemblesAny(word, others) {
				return true
			}
		}
		return false
	}
	return max(len(a), len(b)) <= mostBytes && lacks(a, b) && lacks(b, a)
}

func sharesWord(a, b string) bool {
	others := strings.Fields(b)
	return slices.ContainsFunc(strings.Fields(a), func(word string) bool { return slices.Contains(others, word) })
}

// resemblesAny reports whether word could be one of words, cut short or mistyped.
func resemblesAny(word, words string) bool {
	for other := range strings.SplitSeq(words, " ") {
		limit := min(1+max(len(word), len(other))/7, min(len(word), len(other))-1)
		if strings.HasPrefix(other, word) || strings.HasPrefix(word, other) || edit.OSA(word, other, limit) <= limit {
			return true
		}
	}
	return false
}
