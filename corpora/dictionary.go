package corpora

import (
	"slices"
	"strings"
)

// A Word is an entry of a spelling dictionary.
type Word struct {
	Text  string  // a word or a phrase
	Count float64 // how often it occurs, in any unit; 0 if the file does not say
}

// Dictionary reads the whole input as a spelling dictionary: a [Table] of words or
// phrases with optional counts, with or without a header. A space too may set a
// count apart, after its word or, as uniq -c prints it, before. Lines that start
// with # are skipped. Repeated words are all returned.
func (in *Input) Dictionary() ([]Word, error) {
	t, err := in.Table(TableOptions{keyed: &keyedFormat{isRow: hasCount, isKeyName: isCountName}})
	if err != nil {
		return nil, err
	}
	if t.Width == 1 && len(t.sample) > 1 && isCount(t.sample[0][0]) && slices.ContainsFunc(t.sample, hasAffixes) {
		return nil, in.Errorf(0, "is a Hunspell dictionary, whose words lack their endings; expand it with unmunch")
	}
	var words []Word
	for split := t.wordSplitter(); t.Next(); {
		text, count := split(t.cells)
		word, ok := Word{Text: text}, true
		if count != "" {
			word.Count, ok = parseCount(count)
		}
		switch {
		case text == "" || t.row == 1 && strings.HasPrefix(text, "personal_ws-"): // aspell's first line
		case !ok:
			return nil, in.Errorf(t.line, "the count of %q is %q, not a number from 0 up", excerpt(text, 40), excerpt(count, 40))
		default:
			words = append(extend(words, 1), word)
		}
	}
	if t.err != nil {
		return nil, t.err
	}
	return words, nil
}

func hasAffixes(cells []string) bool { return strings.Contains(cells[0], "/") }

func isCountName(name string) bool {
	return among("count", "counts", "frequency", "freq", "occurrences")(name[strings.LastIndexByte(name, ' ')+1:])
}

// hasCount reports whether a record has both a word and a count.
func hasCount(cells []string) bool {
	if len(cells) == 1 {
		text, count := countLast(cells[0])
		return count != "" && !strings.HasSuffix(text, ",") && !strings.HasSuffix(text, ";") || startsWithCount(cells[0])
	}
	return slices.ContainsFunc(cells, isCount) && slices.ContainsFunc(cells, isWord)
}

func isWord(cell string) bool { return cell != "" && !isCount(cell) }

func countLast(line string) (text, count string) {
	if at := strings.LastIndexByte(line, ' '); at > 0 && isCount(line[at+1:]) {
		return Trim(line[:at]), line[at+1:]
	}
	return line, ""
}

func startsWithCount(line string) bool {
	count, _, spaced := cutAt(line, ' ')
	return spaced && isCount(count)
}

// wordSplitter returns the way to a row's word and count. One way serves a whole
// file, so that in one with tabs "catch 22" stays a phrase.
func (t *Table) wordSplitter() func(cells []string) (text, count string) {
	if t.Width > 1 {
		word, count := t.wordColumns()
		return func(cells []string) (string, string) { return cells[word], cells[count] }
	}
	if t.sample.all(0, startsWithCount) {
		return func(cells []string) (string, string) {
			count, text, _ := cutAt(cells[0], ' ')
			if text == "" {
				return count, ""
			}
			return unquote(Trim(text)), count
		}
	}
	return func(cells []string) (string, string) {
		text, count := splitEntry(cells[0])
		return unquote(text), count
	}
}

// splitEntry serves a file of one column. Its counts may start only after the
// rows that settled its shape, and so may follow any separator.
func splitEntry(line string) (text, count string) {
	if text, rest, tabbed := cutAt(line, '\t'); tabbed {
		count, _, _ = cutAt(rest, '\t')
		return Trim(text), Trim(count)
	}
	if text, count = countLast(line); count == "" {
		if at := strings.LastIndexAny(line, ",;"); at > 0 && isCount(line[at+1:]) && !isCount(line) {
			text, count = Trim(line[:at]), line[at+1:]
		}
	}
	for text != "" && (text[len(text)-1] == ',' || text[len(text)-1] == ';') {
		text = Trim(text[:len(text)-1])
	}
	return text, count
}

// wordColumns goes by name, else takes the first column of words and the first
// of counts after it, if there is one.
func (t *Table) wordColumns() (word, count int) {
	count = t.columnNamed(isCountName)
	if word = t.columnNamed(among("word", "term", "phrase")); word < 0 {
		word = t.firstColumn(func(column int) bool { return column != count && t.sample.mostly(column, isWord) })
	}
	if word < 0 {
		word = t.firstColumn(func(column int) bool { return column != count })
	}
	for _, test := range []func(column int) bool{
		func(column int) bool { return column > word && t.sample.mostly(column, isCount) },
		func(column int) bool { return column < word && t.sample.mostly(column, isCount) },
		func(column int) bool { return column != word },
	} {
		if count < 0 {
			count = t.firstColumn(test)
		}
	}
	return word, count
}
