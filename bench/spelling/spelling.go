// Package spelling measures the corrector beside aspell and codespell.
package spelling

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/client9/misspell"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/spell"
)

// Suite returns the spelling benchmarks.
func Suite() harness.Suite {
	return harness.Suite{
		Name: "spelling",
		About: "Misspellings are the distinct lower-case words of Wikipedia's list, aspell's hard list and codespell's list; " +
			"any listed correction counts. Wherever they are scored, the model is first retrained without them. " +
			"Proofread text is the documentation of Python 3.11 and of Go. Times are of whole processes.",
		Needs: harness.Needs{Apt: []string{"aspell", "aspell-en", "codespell", "python3.11-doc", "wngerman", "wfrench", "wukrainian"}},
		Cases: []harness.Case{
			{Name: "wikipedia", Run: func(b *harness.B) { correct(b, wikipedia(b), 93, 5) }},
			{Name: "aspell-hard", Run: func(b *harness.B) { correct(b, readList(b, b.Data("spelling", "aspell-hard.tsv"), "\t"), 70, 5) }},
			{Name: "codespell", Run: func(b *harness.B) { correct(b, codespell(b), 88, 5) }},
			{Name: "start-up", Run: startUp},
			{Name: "running-text", Run: runningText},
			{Name: "check-speed", Run: checkSpeed},
			{Name: "false-alarms", Run: falseAlarms},
			{Name: "planted-wikipedia", Run: func(b *harness.B) { planted(b, wikipedia(b)) }},
			{Name: "planted-codespell", Run: func(b *harness.B) { planted(b, codespell(b)) }},
			{Name: "languages", Run: languages},
		},
	}
}

// A list maps misspellings to their corrections.
type list map[string][]string

func (l list) misspellings() []string { return slices.Sorted(maps.Keys(l)) }

func wikipedia(b *harness.B) list { return readList(b, b.Data("spelling", "wikipedia.tsv"), "\t") }

func codespell(b *harness.B) list {
	return readList(b, b.PackageFile("codespell", "data/dictionary.txt"), "->")
}

// readList keeps the misspellings of a to z that have a correction of one word.
func readList(b *harness.B, path, separator string) list {
	l := list{}
	for _, line := range b.ReadLines(path) {
		typed, corrections, _ := strings.Cut(strings.ToLower(line), separator)
		for word := range strings.SplitSeq(corrections, ",") {
			if word = strings.TrimSpace(word); isPlain(typed) && word != "" && !strings.Contains(word, " ") {
				l[typed] = append(l[typed], word)
			}
		}
	}
	return l
}

func isPlain(word string) bool {
	return word != "" && !strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' })
}

// retrained returns a speller whose model has seen none of the misspellings.
func retrained(b *harness.B, scored list) *spell.Speller {
	var pairs []spell.Pair
	for all := misspell.DictMain; len(all) > 0; all = all[2:] {
		if scored[strings.ToLower(all[0])] == nil {
			pairs = append(pairs, spell.Pair{Typed: all[0], Intended: all[1]})
		}
	}
	var model *spell.Model
	var err error
	b.AllThreads(func() { model, err = spell.Train(context.Background(), spell.English(), pairs, 0) })
	b.Check(err)
	return spell.New(spell.English(), spell.Options{Model: model})
}

func percent(part, whole int) harness.Quantity {
	return harness.Rate(100*float64(part)/float64(whole), "%")
}
