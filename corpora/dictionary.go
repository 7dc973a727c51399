package corpora

import (
	"slices"
	"strconv"
	"strings"
)

// A Word is an entry of a spelling dictionary.
type Word struct {
	Text  string  // a word or a phrase
	Count float64 // how often it occurs, in any unit; 0 if the file does not say
}

// Dictionary reads the whole input as a spelling dictionary: one word or phrase
// a line, with an optional count after a tab, comma, semicolon or space. Counts
// may instead come first, as uniq -c prints them. A header, a title above
// it, and lines that start with # are skipped. Repeated words are all returned.
func (in *Input) Dictionary() ([]Word, error) {
	list, err := in.List("")
	if err != nil {
		return nil, err
	}
	lines := list.Entries
	if len(lines) > 1 && isCount(lines[0]) && slices.ContainsFunc(lines, hasAffixes) {
		return nil, in.Errorf(list.Lines[0], "is a Hunspell dictionary, whose words lack their endings; expand it with unmunch")
	}
	split := countSplitter(lines)
	words := make([]Word, 0, len(lines))
	for i := firstEntry(lines, split); i < len(lines); i++ {
		if isRemark(lines[i]) {
			continue
		}
		text, count := split(lines[i])
		word := Word{Text: unquote(text)}
		if count != "" {
			var ok bool
			if word.Count, ok = parseCount(count); !ok {
				return nil, in.Errorf(list.Lines[i], "the count of %q is %q, not a number from 0 up", word.Text, count)
			}
		}
		if word.Text != "" {
			words = append(words, word)
		}
	}
	return words, nil
}

func hasAffixes(line string) bool { return strings.Contains(line, "/") }

// isRemark also knows the first line of aspell's personal dictionary.
func isRemark(line string) bool { return line[0] == '#' || strings.HasPrefix(line, "personal_ws-") }

type splitter func(line string) (text, count string)

// countSplitter finds how the file sets off its counts. One way serves a whole
// file, so that in one with tabs "catch 22" stays a phrase.
func countSplitter(lines []string) splitter {
	for _, separator := range []byte{'\t', ';', ','} {
		for _, reversed := range []bool{false, true} {
			split := func(line string) (text, count string) { return twoCells(line, separator, reversed) }
			if slices.ContainsFunc(lines, func(line string) bool {
				text, count := split(line)
				// The comma of "cat 1,200" is no separator.
				return isCount(count) && text != "" && !isRemark(line) && (separator != ',' || !isCount(text[strings.LastIndexByte(text, ' ')+1:]))
			}) {
				return split
			}
		}
	}
	countFirst := func(line string) (text, count string) {
		at := max(0, strings.IndexAny(line, " \t"))
		return Trim(line[at:]), line[:at]
	}
	if !slices.ContainsFunc(lines, func(line string) bool { _, count := countFirst(line); return !isCount(count) }) {
		return countFirst
	}
	return func(line string) (text, count string) {
		if at := strings.LastIndexByte(line, ' '); at > 0 && isCount(line[at+1:]) {
			return Trim(line[:at]), line[at+1:]
		}
		return cutCell(strings.TrimRight(line, ",;"), '\t')
	}
}

// twoCells returns the first two cells of a line; any others are of no interest.
func twoCells(line string, separator byte, reversed bool) (text, count string) {
	if text, count = cutCell(line, separator); !isCount(count) {
		count, _ = cutCell(count, separator)
	}
	if count = unquote(count); reversed && count != "" {
		return count, unquote(text)
	}
	return text, count
}

// cutCell cuts a line after its first cell, which may be quoted.
func cutCell(line string, separator byte) (first, rest string) {
	start := 0
	if strings.HasPrefix(line, `"`) {
		start = strings.IndexByte(line[1:], '"') + 1
	}
	at := strings.IndexByte(line[start:], separator)
	if at < 0 {
		return line, ""
	}
	return Trim(line[:start+at]), strings.Trim(line[start+at:], string(separator)+" ")
}

// firstEntry returns the position after the header, or 0 if there is none.
func firstEntry(lines []string, split splitter) int {
	const longestTitle = 5
	for i, line := range lines[:min(len(lines), longestTitle+1)] {
		_, count := split(line)
		if count == "" {
			count = line[strings.LastIndexByte(line, ' ')+1:]
			if count == line || !slices.Contains([]string{"count", "frequency"}, strings.ToLower(count)) ||
				i+1 == len(lines) || !isCount(lines[i+1][strings.LastIndexByte(lines[i+1], ' ')+1:]) {
				continue
			}
		}
		if !isRemark(line) {
			if strings.ContainsAny(count, "0123456789") {
				break
			}
			return i + 1
		}
	}
	return 0
}

func unquote(cell string) string {
	if len(cell) > 1 && cell[0] == '"' && cell[len(cell)-1] == '"' {
		return Trim(strings.ReplaceAll(cell[1:len(cell)-1], `""`, `"`))
	}
	return cell
}

func isCount(s string) bool {
	_, ok := parseCount(s)
	return ok
}

// parseCount reads a finite number from 0 up, whose digits may come in threes.
func parseCount(s string) (count float64, ok bool) {
	if s == "" || s[0] < '0' || s[0] > '9' {
		return 0, false
	}
	groups := strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(",.' \u00a0\u202f", r) })
	if s[0] != '0' && len(groups[0]) <= 3 && !slices.ContainsFunc(groups[1:], func(group string) bool { return len(group) != 3 || strings.ContainsAny(group, "eE") }) {
		s = strings.Join(groups, "")
	}
	count, err := strconv.ParseFloat(strings.Replace(s, ",", ".", 1), 64)
	return count, err == nil
}
