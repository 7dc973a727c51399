// Two sizes of one shirt, two orders of one customer and two people of one
// household share most of a row, and so do duplicates. No statistic tells these
// tables apart; what the differing column means does. So each column gets a
// role, from its header or else from its cells.

package rowmatch

import (
	"slices"
	"strings"
	"unicode"
)

// A role is what a column says about the thing that a row stands for.
type role uint8

const (
	plain role = iota
	label      // numbers or dates the row, and says nothing of the thing

	name // the thing's own, or the part of it that a household does not share
	surname
	sex
	birthDate
	personalNumber

	address
	phone
	email

	variant // size, colour or model
	code    // of an article or a publication
	event   // a day, a quantity, a price or an order's number

	// These headers compete to be the name, in this order.
	givenName
	productName
	fullName
	otherName

	stamp // a label, if the rows are people or places
)

func (r role) isContact() bool { return r == address || r == phone || r == email }

// A header is the words of a column's name.
type header string

// has reports whether any of the parts occurs, across words too.
func (h header) has(parts string) bool {
	joined := strings.ReplaceAll(string(h), " ", "")
	return slices.ContainsFunc(strings.Fields(parts), func(part string) bool { return strings.Contains(joined, part) })
}

func (h header) hasWord(words string) bool {
	return slices.ContainsFunc(strings.Fields(string(h)), func(word string) bool { return listed(word, words) })
}

func (h header) is(names string) bool { return listed(strings.ReplaceAll(string(h), " ", ""), names) }

const (
	variantWords = "size color colour model variant edition version flavor flavour grosse farbe modell taille couleur modele talla размер цвет модель"
	eventWords   = "date day time year qty quantity price amount weight datum menge preis betrag prix quantite fecha precio cantidad дата цена сумма количество"
	dealWords    = "order invoice transaction payment receipt ticket booking visit appointment serial part"
	numberWords  = "id no nr num number ref"
)

func (h header) role() role {
	switch {
	case h.has("firstname given forename vorname prenom voornaam fornamn fornavn"), h.is("first fname имя 名"):
		return givenName
	case h.has("lastname surname familyname nachname apellido cognome middle фамилия"), h.is("last lname 姓"):
		return surname
	case h.has("birthplace placeofbirth birthname geburtsort geburtsname lieu lugar city country"):
		return plain
	case h.has("birth geburt naissance nacimiento nascita nascimento geboorte рожден 生年月日 出生 생년월일"), h.hasWord("dob born bday"):
		return birthDate
	case h.has("socsec socialsec passport nationalid"), h.hasWord("ssn nhs"):
		return personalNumber
	case h.is("sex gender geschlecht sexe sexo пол 性別 性别 성별"):
		return sex
	case h.has("email courriel correo"):
		return email
	case h.has("phone telefon телефон 電話 电话 전화"), h.hasWord("tel mobile cell fax"):
		return phone
	case h.has("addr street adres strasse direccion indirizzo endereco адрес улица 住所 地址 주소") && !h.hasWord("ip mac web"):
		return address
	case h.hasWord("sku ean upc gtin isbn doi mpn barcode artikelnummer артикул"):
		return code
	case h.hasWord(dealWords) && h.hasWord(numberWords+" date") && !h.hasWord("last first"), h.is(eventWords + " unitprice"), h.is(dealWords):
		return event
	case h.is(variantWords), h.hasWord("model") && h.hasWord(numberWords):
		return variant
	case h.hasWord("id uuid guid"), h.is("row index unnamed0"):
		return label
	case h.hasWord(numberWords), h.has("created updated modified timestamp added joined signup signedup registered submitted erstellt kundennummer kundennr"):
		return stamp
	case h.is("product productname item itemname artikel produkt produit producto товар"):
		return productName
	case h.has("company organi business employer username filename brand"), h.is("title titel titre firma"):
		return otherName
	case h.has("name 氏名 名前 姓名 이름 성명"), h.is("nom nombre nome naam person customer client patient contact member student employee фио"):
		return fullName
	}
	return plain
}

// A sample is some of a column's cells that are not empty.
type sample struct{ cells, words []string }

const sampleRows = 500

func (c *cleaner) sample(rows [][]string, column int) (s sample) {
	for i := range min(len(rows), sampleRows) {
		cell := rows[i*len(rows)/min(len(rows), sampleRows)][column]
		if words := c.words(cell); len(words) > 0 {
			s.cells, s.words = append(s.cells, cell), append(s.words, string(words))
		}
	}
	return s
}

func mostly(texts []string, is func(string) bool) bool {
	yes := 0
	for _, text := range texts {
		if is(text) {
			yes++
		}
	}
	return 3*yes > 2*len(texts)
}

func countDigits(text string) (digits int) {
	for _, b := range []byte(text) {
		if isDigit(b) {
			digits++
		}
	}
	return digits
}

func isWordy(words string) bool { return 5*countDigits(words) <= len(words) }

// isBrief reports whether words are as few as those of a person's name.
func isBrief(words string) bool { return strings.Count(words, " ") < 4 }

func looksLikeAddress(words string) bool {
	return strings.Count(words, " ") >= 2 && 0 < countDigits(words) && 2*countDigits(words) < len(words)
}

func isDate(words string) bool {
	_, ok := parseDate(words)
	return ok
}

func looksLikePhone(cell string) bool {
	digits := countDigits(cell)
	return 7 <= digits && digits <= 15 && strings.Trim(cell, "0123456789+-() ") == "" && strings.ContainsAny(cell[1:], "-) ")
}

// looksLikeBirth reports whether words are a date that is too long ago to be
// that of a record.
func looksLikeBirth(words string) bool {
	if len(words) == len("19610409") && allDigits(words) {
		words = words[:4] + " " + words[4:6] + " " + words[6:]
	}
	d, ok := parseDate(words)
	return ok && d.year < 2005
}

// role weighs what a header says against the cells.
func (s sample) role(said role) role {
	switch {
	case len(s.cells) == 0:
		return plain
	case mostly(s.cells, func(cell string) bool { return strings.Count(cell, "@") == 1 && !strings.Contains(cell, " ") }):
		return email
	case mostly(s.words, isHonorific):
		return sex
	case said == email, said == phone && mostly(s.words, isWordy):
		return plain
	case said != plain:
		return said
	case mostly(s.words, looksLikeBirth):
		return birthDate
	case mostly(s.cells, looksLikePhone) && !mostly(s.words, isDate):
		return phone
	case s.hasStreets() && !s.hasNamesAndStreets():
		return address
	}
	return plain
}

// hasStreets asks for several kinds, as a list of road bikes has one.
func (s sample) hasStreets() bool {
	kinds, cells := map[string]bool{}, 0
	for _, text := range s.words {
		words := strings.Fields(text)
		if at := slices.IndexFunc(words, isStreet); at >= 0 {
			kinds[words[at]] = true
			cells++
		}
	}
	return len(kinds) >= 3 && 4*cells > len(s.words)
}

func (s sample) hasNamesAndStreets() bool {
	return s.hasStreets() && mostly(s.words, func(words string) bool {
		name, _, street := cutAtHouse(words)
		return name != "" && street != "" && !slices.ContainsFunc(strings.Fields(name), isStreet)
	})
}

// cutAtHouse takes the first number for a house's. It returns the words before
// it, and the next word that is no mere initial.
func cutAtHouse(words string) (name, house, street string) {
	at := strings.IndexAny(words, "0123456789")
	if at <= 0 {
		return "", "", ""
	}
	house, rest, _ := strings.Cut(words[at:], " ")
	for word := range strings.FieldsSeq(rest) {
		if len(word) > 1 {
			return words[:at-1], house, word
		}
	}
	return "", "", ""
}

func (s sample) distinct() int { return len(slices.Compact(slices.Sorted(slices.Values(s.words)))) }

// monthFirst reports whether more dates must be read as 12/31 than as 31/12.
func (s sample) monthFirst() bool {
	lead := 0
	for _, words := range s.words {
		if d, ok := parseDate(words); ok && !d.monthFirst && d.second > 12 {
			lead++
		} else if ok && d.first > 12 {
			lead--
		}
	}
	return lead > 0
}

// splitCamel turns "CustomerID" into "Customer ID".
func splitCamel(text string) string {
	var split strings.Builder
	previous := ' '
	for _, r := range text {
		if unicode.IsLower(previous) && unicode.IsUpper(r) {
			split.WriteByte(' ')
		}
		split.WriteRune(r)
		previous = r
	}
	return split.String()
}

// A layout is the roles of the compared columns.
type layout struct {
	columns []column
	headers []header
	samples []sample
}

func (l *layout) first(roles ...role) int {
	return slices.IndexFunc(l.columns, func(c column) bool { return slices.Contains(roles, c.role) })
}

// castColumns gives each compared column its role.
func castColumns(rows [][]string, o *Options) []column {
	var l layout
	var c cleaner
	for _, at := range o.Compared {
		var h header
		if at < len(o.Header) {
			h = header(c.words(splitCamel(o.Header[at])))
		}
		s := c.sample(rows, at)
		l.headers, l.samples = append(l.headers, h), append(l.samples, s)
		l.columns = append(l.columns, column{
			role: s.role(h.role()), dates: mostly(s.words, isDate), monthFirst: s.monthFirst(),
			withAddress: h.role() == plain && s.hasNamesAndStreets(),
			brief:       mostly(s.words, isBrief), lists: mostly(s.cells, func(cell string) bool { return strings.Contains(cell, ",") }),
		})
	}
	contacts := l.first(address, phone, email, birthDate) >= 0
	titled := l.first(givenName, productName, fullName, otherName) >= 0
	named := l.chooseName(contacts)
	directory := named && contacts && l.first(event, code, productName) < 0
	guessed := !slices.ContainsFunc(l.headers, func(h header) bool { return h.role().isContact() || h.role() == birthDate })
	for i := range l.columns {
		switch c := &l.columns[i]; {
		case c.role == productName:
			c.role = variant
		case c.role == label && o.SkipLabels && (directory || titled) && rarelyRepeats(rows, o.Compared[i]):
		case c.role == stamp && o.SkipLabels && directory && (!l.headers[i].hasWord(numberWords) || rarelyRepeats(rows, o.Compared[i])):
			c.role = label
		case c.role == label, c.role >= givenName:
			c.role = plain
		case c.role == plain && directory && l.first(address) < 0 && !c.dates && mostly(l.samples[i].words, looksLikeAddress):
			c.role = address
		case c.role == plain && !directory && l.headers[i].hasWord(variantWords):
			c.role = variant
		case c.role == plain && !directory && l.headers[i].hasWord(eventWords):
			c.role = event
		}
		l.columns[i].suspect = guessed && l.columns[i].role == plain && !l.columns[i].withAddress
	}
	return l.columns
}

// chooseName picks the one name that decides, so that a column of employers
// does not outvote it. It reports whether there is any.
func (l *layout) chooseName(contacts bool) bool {
	for r := givenName; r <= otherName; r++ {
		if at := l.first(r); at >= 0 && (r != productName || !contacts) {
			l.columns[at].role = name
			return true
		}
	}
	// With no header to go by, it is the first column of varied words.
	variety, most := make([]int, len(l.columns)), 0
	for i, s := range l.samples {
		if l.columns[i].role == plain && mostly(s.words, isWordy) {
			variety[i] = s.distinct()
			most = max(most, variety[i])
		}
	}
	at := slices.IndexFunc(variety, func(n int) bool { return 4*n > most })
	if at < 0 || l.first(address) >= 0 && l.first(address) < at && 2*variety[at] <= len(l.samples[at].cells) {
		return false
	}
	l.columns[at].role = name
	// Of two single words, either may be the given name.
	single := func(i int) bool {
		return mostly(l.samples[i].words, func(w string) bool { return !strings.Contains(w, " ") })
	}
	if next := at + 1; next < len(variety) && 8*variety[next] > most && single(at) && single(next) {
		l.columns[next].role = name
	}
	return true
}

func rarelyRepeats(rows [][]string, column int) bool {
	seen, filled := make(map[string]struct{}, len(rows)), 0
	for _, row := range rows {
		if row[column] != "" {
			seen[row[column]] = struct{}{}
			filled++
		}
	}
	return 20*len(seen) >= 19*filled
}
