package spell

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/internal/lexicon"
)

// A setting is what the characters next to a word make of it.
type setting uint8

const (
	inProse   setting = iota
	inItalics         // as the names of parameters are
	inQuotes          // mentioned, perhaps, and not used
	inSymbols         // part of an option, a call or a dotted name
	inAddress         // part of a URL, an address, a path, a hash or an escape
)

// nearby is how far around a word its setting is examined, in bytes.
const nearby = 300

// examine looks at what is attached to text[start:end].
func examine(text string, start, end int) setting {
	from, to := start, end
	for from > max(0, start-nearby) && text[from-1] > ' ' {
		from--
	}
	for to < min(len(text), end+nearby) && text[to] > ' ' {
		to++
	}
	before, after := text[from:start], text[end:to]
	switch {
	case (before == "" || before == "(") && (after == "" || len(after) == 1 && strings.IndexByte(").,;:", after[0]) >= 0):
		return inProse
	case mayBeAddress(text[from:to]) && isAddress(before, text[start:end], after):
		return inAddress
	}
	// Hyphens and dashes join words of prose.
	if lead := strings.TrimRight(before, "-—–"); lead != before && strings.TrimRightFunc(lead, unicode.IsLetter) != lead {
		before = strings.TrimRightFunc(lead, func(r rune) bool { return unicode.IsLetter(r) || r == '-' })
	}
	if rest := strings.TrimLeft(after, "-—–"); rest != after {
		after = strings.TrimLeftFunc(rest, func(r rune) bool { return unicode.IsLetter(r) || r == '-' })
	}
	// A tag may open just before a word, but one that closes there splits it.
	if end := strings.LastIndexByte(before, '>'); end >= 0 {
		tag := strings.LastIndexByte(before, '<')
		if end < len(before)-1 || tag < 0 && end > 0 && before[end-1] == '"' || tag >= 0 && before[tag+1] != '/' && (tag == 0 || before[tag-1] == '>') {
			before = before[end+1:]
		}
	}
	after = strings.TrimSuffix(after, "*/")
	if tag := strings.Index(after, "</"); tag >= 0 {
		after = after[:tag]
	} else if link := strings.Index(after, "]("); link >= 0 {
		after = after[:link]
	}
	before = strings.TrimPrefix(strings.TrimPrefix(before, "//"), "/*")
	switch {
	case !consistsOf(before, `([*_"'“‘«¿¡—–`) || !consistsOf(after, `)]*_"'”’»—–.,;:!?…`):
		return inSymbols
	case strings.ContainsAny(before, `["'“‘`) && strings.ContainsAny(after, `]"'”’`):
		return inQuotes
	case strings.ContainsAny(before, "*_") && strings.ContainsAny(after, "*_") && !strings.Contains(before, "**"):
		return inItalics
	}
	return inProse
}

func consistsOf(text, marks string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !strings.ContainsRune(marks, r) })
}

// mayBeAddress is a quick test that all of [isAddress] pass.
func mayBeAddress(field string) bool {
	for i := range len(field) {
		switch field[i] {
		case '\\', '&', '%', '/', '.', '@', '-':
			return true
		}
	}
	return len(field) >= shortestHash
}

const shortestHash = 32

func isAddress(before, word, after string) bool {
	// Quotes and brackets end an address, as in code.
	before = before[strings.LastIndexAny(before, "\"'`<>")+1:]
	if at := strings.IndexAny(after, "\"'`<>"); at >= 0 {
		after = after[:at]
	}
	if strings.HasSuffix(before, `\`) || strings.HasSuffix(before, "&") && strings.HasPrefix(after, ";") ||
		strings.HasSuffix(before, "%") || strings.Contains(before, "://") || strings.Contains(before, "www.") || strings.HasPrefix(after, "://") {
		return true
	}
	inName := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._-+/@=~", r)
	}
	lead, tail := before[len(strings.TrimRightFunc(before, inName)):], after[:len(after)-len(strings.TrimLeftFunc(after, inName))]
	lead, tail = strings.TrimPrefix(lead, "//"), strings.TrimRight(tail, ".")
	name := lead + word + tail
	if strings.Contains(name, "@") || strings.Count(name, "/") > 1 || strings.Contains(name, "/") && strings.Contains(name, ".") {
		return true
	}
	for _, domain := range [...]string{".com", ".org", ".net", ".edu", ".gov", ".io", ".dev", ".co.uk", ".de", ".fr"} {
		if strings.HasSuffix(name, domain) {
			return true
		}
	}
	digits := 0
	for i := range len(name) {
		if name[i]-'0' < 10 {
			digits++
		}
	}
	return digits >= 3 && strings.Contains(name, "-") || len(name) >= shortestHash && looksRandom(name)
}

// startsSentence reports whether a capital after text may be due to grammar.
func startsSentence(text string) bool {
	text = text[max(0, len(text)-nearby):]
	lead := strings.TrimRight(text, " \t\r\n/*#\"'([_>-“‘")
	gap := text[len(lead):]
	last, _ := utf8.DecodeLastRuneInString(lead)
	return !unicode.IsLetter(last) && last != ',' || strings.Count(gap, "\n") > 1 ||
		strings.ContainsAny(gap, ">\"") || strings.ContainsAny(gap, "\r\n") && !strings.Contains(gap, "//")
}

// isInName reports whether a word with a capital at text[start:end] may be a
// name: it is in mid-sentence, or the next word has a capital too.
func isInName(text string, start, end int) bool {
	next := wordAfter(text[end:])
	return !startsSentence(text[:start]) || len(next) > 1 && lexicon.CaseOf(next) == lexicon.Title
}

// looksLikeCode reports whether a line of a comment or a document is code.
func looksLikeCode(line string) bool {
	line = strings.TrimSpace(line)
	if comment := max(strings.LastIndex(line, "// "), strings.LastIndex(line, "/* "), strings.LastIndex(line, "# ")); comment > 0 {
		line = line[comment:]
	}
	return strings.HasSuffix(line, "{") || strings.HasSuffix(line, ");") || strings.HasPrefix(line, "//\t") ||
		strings.Contains(line, " := ") || strings.Contains(line, " = ") && strings.Count(line, " ") < 7
}

// wordBefore returns the word that text ends in, if only a gap follows it.
func wordBefore(text string) string {
	end := len(text)
	for end > max(0, len(text)-longestGap) && isGapByte(text[end-1]) {
		end--
	}
	start := end
	for start > max(0, end-longestNeighbour) && isNeighbourByte(text[start-1]) {
		start--
	}
	if !isGap(text[end:]) {
		return ""
	}
	return text[start:end]
}

// wordAfter returns the word that text starts with after a gap.
func wordAfter(text string) string {
	start := 0
	for start < min(len(text), longestGap) && isGapByte(text[start]) {
		start++
	}
	end := start
	for end < min(len(text), start+longestNeighbour) && isNeighbourByte(text[end]) {
		end++
	}
	if !isGap(text[:start]) {
		return ""
	}
	return text[start:end]
}

const longestGap, longestNeighbour = 40, 32

func isNeighbourByte(c byte) bool { return (c|0x20)-'a' < 26 || c == '\'' || c >= utf8.RuneSelf }

func isGapByte(c byte) bool { return c <= ' ' || c == '/' || c == '#' || c == '*' || c == '>' }

// isGap reports whether a sentence runs on over a space, or over a line end and
// the marks that continue a comment or a quotation.
func isGap(text string) bool {
	if text == " " {
		return true
	}
	rest, ok := strings.CutPrefix(strings.TrimLeft(text, " \r"), "\n")
	return ok && !strings.Contains(rest, "\n") && (rest == "" || rest[len(rest)-1] <= ' ')
}
