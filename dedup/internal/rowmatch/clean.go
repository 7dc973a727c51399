package rowmatch

import (
	"html"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/internal/wordfold"
	"github.com/fuzzy/fuzzy/metrics"
)

// A cleaner reduces cells to their words.
type cleaner struct {
	folder       wordfold.Folder
	folded, kept []byte
}

func isDigit(b byte) bool  { return b-'0' < 10 }
func isLetter(b byte) bool { return b|0x20-'a' < 26 }

func allDigits(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// words returns the words of a cell without case or accents, and with letters
// parted from digits. The result is valid until the next call.
func (c *cleaner) words(cell string) []byte {
	cell = spellSigns(html.UnescapeString(cell))
	if c.folded = c.folded[:0]; !c.foldASCII(cell) {
		cell = strings.ReplaceAll(strings.ReplaceAll(metrics.Fold{Accents: true}.Apply(cell), "'", ""), "’", "")
		if utf8.ValidString(cell) { // or its stray bytes would all become one
			cell = strings.Map(westernDigit, cell)
		}
		c.folded = c.folder.Append(c.folded[:0], cell)
	}
	kept, previous := c.kept[:0], byte(' ')
	for _, b := range c.folded {
		if b != ' ' {
			if len(kept) > 0 && (previous == ' ' || isDigit(previous) != isDigit(b)) {
				kept = append(kept, ' ')
			}
			kept = append(kept, b)
		}
		previous = b
	}
	switch c.kept = kept; string(kept) {
	case "n a", "null", "nan", "none", "unknown":
		return nil
	case "": // a tick, a cross or a row of stars is a word too
		for _, r := range cell {
			if unicode.Is(unicode.So, r) {
				c.kept = utf8.AppendRune(c.kept, r)
			}
		}
	}
	return c.kept
}

// foldASCII folds a cell, unless it meets a byte that is not ASCII.
func (c *cleaner) foldASCII(cell string) bool {
	folded := c.folded
	for _, b := range []byte(cell) {
		switch {
		case isLetter(b), isDigit(b):
			folded = append(folded, b|0x20)
		case b >= utf8.RuneSelf:
			return false
		case b != '\'':
			folded = append(folded, ' ')
		}
	}
	c.folded = folded
	return true
}

// westernDigit turns the digits of Arabic, Persian and Devanagari into 0 to 9.
func westernDigit(r rune) rune {
	for _, zero := range [...]rune{'٠', '۰', '०'} {
		if zero <= r && r <= zero+9 {
			return '0' + r - zero
		}
	}
	return r
}

// spellSigns keeps the punctuation that changes a meaning, as in -5, C++ and
// C#, and drops the decimals that an export adds to a whole number.
func spellSigns(cell string) string {
	if whole, decimals, ok := strings.Cut(cell, "."); ok && (decimals == "0" || decimals == "00") && whole != "" && allDigits(whole[1:]) && !isLetter(whole[0]) {
		cell = whole
	}
	if first, size := utf8.DecodeRuneInString(cell); (first == '-' || first == '−') && strings.ContainsAny(cell, "0123456789") && !strings.ContainsFunc(cell, unicode.IsLetter) {
		return "minus " + cell[size:]
	}
	if strings.IndexByte(cell, '+') < 0 && strings.IndexByte(cell, '#') < 0 {
		return cell
	}
	var spelled strings.Builder
	for i, b := range []byte(cell) {
		inWord := func(at int) bool { return 0 <= at && at < len(cell) && (isLetter(cell[at]) || isDigit(cell[at])) }
		switch {
		case b == '+' && !inWord(i+1) && (inWord(i-1) || i > 0 && cell[i-1] == '+'):
			spelled.WriteString(" plus ")
		case b == '#' && inWord(i-1) && !inWord(i-2) && !inWord(i+1):
			spelled.WriteString(" sharp ")
		default:
			spelled.WriteByte(b)
		}
	}
	return spelled.String()
}

// inSpokenOrder turns "Smith, Jo" into "Jo Smith".
func inSpokenOrder(name string) string {
	if surname, given, ok := strings.Cut(name, ","); ok && !strings.Contains(surname, " ") {
		return given + " " + surname
	}
	return name
}

// phoneDigits reduces the words of a telephone number to one, without the
// prefixes that only some people write.
func phoneDigits(words []byte) []byte {
	const longest = 10
	if slices.ContainsFunc(words, func(b byte) bool { return b != ' ' && !isDigit(b) }) {
		return words
	}
	digits := slices.DeleteFunc(words, func(b byte) bool { return b == ' ' })
	for len(digits) > longest || len(digits) > 0 && digits[0] == '0' {
		digits = digits[1:]
	}
	return digits
}

// A calendarDate is a year, and two numbers that follow or precede it.
type calendarDate struct {
	year, first, second int
	monthFirst          bool // known to be, as the year leads or the month has a name
}

// parseDate reads words such as "1961 04 09", "9 4 1961" and "apr 9 1961".
func parseDate(words string) (d calendarDate, ok bool) {
	if len(words) < len("1 1 2000") || len(words) > len("september 30 2000") || strings.Count(words, " ") != 2 {
		return d, false
	}
	var numbers [3]int
	named := -1
	for i := range numbers {
		var word string
		word, words, _ = strings.Cut(words, " ")
		if isDigit(word[0]) {
			numbers[i], _ = strconv.Atoi(word) // a few digits
		} else if len(word) >= 3 {
			named, numbers[i] = i, 1+slices.IndexFunc(months[:], func(month string) bool { return strings.HasPrefix(month, word) })
		}
	}
	switch {
	case numbers[0] > 31:
		d = calendarDate{numbers[0], numbers[1], numbers[2], true}
	case named == 1:
		d = calendarDate{numbers[2], numbers[1], numbers[0], true}
	default:
		d = calendarDate{numbers[2], numbers[0], numbers[1], named == 0}
	}
	early, late := min(d.first, d.second), max(d.first, d.second)
	return d, 1800 <= d.year && d.year < 2200 && 1 <= early && early <= 12 && late <= 31
}

// isoDate writes a date as year, month and day, and leaves other words as they
// are. monthFirst decides where the date itself does not.
func isoDate(words []byte, monthFirst bool) []byte {
	d, ok := parseDate(string(words))
	if !ok {
		return words
	}
	month, day := d.first, d.second
	if month > 12 || day <= 12 && !d.monthFirst && !monthFirst {
		month, day = day, month
	}
	return append(strconv.AppendInt(words[:0], int64(d.year), 10),
		' ', byte('0'+month/10), byte('0'+month%10), ' ', byte('0'+day/10), byte('0'+day%10))
}
