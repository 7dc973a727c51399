package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/internal/rows"
	"github.com/fuzzy/fuzzy/spell"
)

type spellOptions struct {
	dictionaryFlags
	count int
}

// mostSuggestions bounds -n, since each has a column.
const mostSuggestions = 1000

func newSpellCommand() *cobra.Command {
	var o spellOptions
	cmd := &cobra.Command{
		Use:   "spell [WORD...]",
		Short: "Suggest corrections for words",
		Long: `Suggest corrections for each WORD, or else for each line of standard input.

A row holds the word and then its suggestions, best first, in the word's own
letter case. A correct word is its own only suggestion.`,
		Example: `  fuzzy spell recieve
  fuzzy spell -n 1 < words.txt
  fuzzy spell --dict /usr/share/dict/french eleve`,
	}
	cmd.Flags().IntVarP(&o.count, "count", "n", 5, "give at most `N` suggestions")
	o.register(cmd, "")
	return withJob(cmd, o.run)
}

func (o *spellOptions) run(j *job, args []string) error {
	if o.count < 1 || o.count > mostSuggestions {
		return fmt.Errorf("-n is %d; it must be from 1 to %d", o.count, mostSuggestions)
	}
	speller, err := o.speller(j)
	if err != nil {
		return err
	}
	batches, err := j.batches(args, "-", "")
	if err != nil {
		return err
	}
	columns := []string{"word"}
	for i := range o.count {
		columns = append(columns, "suggestion_"+strconv.Itoa(i+1))
	}
	j.columns(columns...)
	words, caches := 0, make([]suggestionCache, j.threads)
	for batch, err := range batches {
		if err != nil {
			return err
		}
		words += len(batch.Entries)
		err = j.parallelRows(len(batch.Entries), func(run *parallel.Run, b *rows.Buffer) error {
			for i := range run.All {
				b.Text(batch.Entries[i])
				for _, suggestion := range caches[run.Worker].suggest(speller, batch.Entries[i], o.count) {
					b.Text(suggestion)
				}
				b.End()
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	j.stat("words", words)
	return nil
}

// A suggestionCache pays because running text repeats its unknown words.
type suggestionCache map[string][]string

func (m *suggestionCache) suggest(speller *spell.Speller, word string, count int) []string {
	const mostWords = 1 << 16
	suggestions, met := (*m)[word]
	if !met {
		if *m == nil || len(*m) >= mostWords {
			*m = suggestionCache{}
		}
		word = strings.Clone(word)
		suggestions = speller.Suggest(word, count)
		(*m)[word] = suggestions
	}
	return suggestions
}
