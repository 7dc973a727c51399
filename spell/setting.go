package spell

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/internal/lexicon"
	"github.com/fuzzy/fuzzy/spell/internal/rank"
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
	if before == "" && after == "" {
		return inProse
	}
	if isAddress(before, text[start:end], after) {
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
	const openers, closers = `([*_"'“‘«¿¡—–`, `)]*_"'”’»—–.,;:!?…`
	switch {
	case strings.Trim(before, openers) != "" || strings.Trim(after, closers) != "":
		return inSymbols
	case strings.ContainsAny(before, `["'“‘`) && strings.ContainsAny(after, `]"'”’`):
		return inQuotes
	case strings.ContainsAny(before, "*_") && strings.ContainsAny(after, "*_") && !strings.Contains(before, "**"):
		return inItalics
	}
	return inProse
}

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
	return digits >= 3 && strings.Contains(name, "-") || len(name) >= 32 && looksRandom(name)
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

func isAmongWords(text string, start, end int) bool {
	return wordBefore(text[:start]) != "" || wordAfter(text[end:]) != ""
}

func wordBefore(text string) string {
	lead, spaced := strings.CutSuffix(text, " ")
	start := len(lead)
	for spaced && start > max(0, len(lead)-32) && isLetter(rune(lead[start-1])) {
		start--
	}
	return lead[start:]
}

func wordAfter(text string) string {
	rest, spaced := strings.CutPrefix(text, " ")
	end := 0
	for spaced && end < min(len(rest), 32) && isLetter(rune(rest[end])) {
		end++
	}
	return rest[:end]
}

// foreignMarkers are the commonest words of other languages in Latin letters.
// Many are also listed as English words or abbreviations.
const foreignMarkers = " al als auch auf aus avec che con da dans das de dei del dem den der des det di die du ein eine el em en er es est " +
	"et för für het il ist je jest la las le les los mit na nicht nie niet não och og om op ou par para pas por pour que qui se sie " +
	"som sont sur te um uma un una und une van von voor wird zu zum är être "

// isForeign reports whether the words around text[start:end] are in another
// language: many are unknown and no slips, or some are and its small words show.
func (r *reader) isForeign(start, end int) bool {
	const reach = 120
	before, after := r.text[max(0, start-reach):start], r.text[end:min(len(r.text), end+reach)]
	var near, far census
	for i, side := range [...]string{before, after} {
		lines := strings.Split(side, "\n")
		for distance := range lines {
			at := distance
			if i == 0 {
				at = len(lines) - 1 - distance
			}
			if distance > 0 && strings.TrimSpace(lines[at]) == "" {
				break
			}
			c := r.census(lines[at])
			if far.add(c); distance == 0 {
				near.add(c)
			}
		}
	}
	if near.words >= 5 && near.strange == 0 {
		return false
	}
	return near.isForeign(r.all) || far.isForeign(r.all)
}

// A census counts words: all, those that are neither known nor slips, and of
// those the foreign markers.
type census struct{ words, strange, markers int }

func (c *census) add(other census) {
	c.words, c.strange, c.markers = c.words+other.words, c.strange+other.strange, c.markers+other.markers
}

func (c *census) isForeign(strict bool) bool {
	least := 4
	if strict {
		least = 12
	}
	return c.markers >= 1 && c.strange >= 2 && 2*c.strange >= c.words || c.markers >= 2 && c.strange >= 3 && 4*c.strange >= c.words ||
		c.strange >= least && 2*c.strange >= c.words
}

func (r *reader) census(line string) (c census) {
	for field := range strings.FieldsSeq(line) {
		word := lexicon.Normalize(strings.Trim(field, `()"'.,;:!?¿¡«»“”„`))
		if capitals := lexicon.CaseOf(word); len(word) < 2 || !isWord(word) || capitals > lexicon.Title {
			continue
		}
		c.words++
		if len(word) <= 5 && r.Lexicons[0].English && strings.Contains(foreignMarkers, " "+strings.ToLower(word)+" ") {
			c.strange, c.markers = c.strange+1, c.markers+1
			continue
		}
		_, stem, _ := r.Clitics(word)
		if listing, _ := r.Lookup(stem); listing == rank.Unlisted {
			if d := r.doubtOf(word, asWord); d == nil || !r.judge(d, asWord) || d.odds < reportOdds {
				c.strange++
			}
		}
	}
	return c
}
