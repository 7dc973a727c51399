package spell

import (
	"context"
	"fmt"
	"io"
	"math"
	"strings"
	"sync"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/corpora/english"
	"github.com/fuzzy/fuzzy/internal/lexicon"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/spell/internal/rank"
)

// A Dictionary is the words of a language. It never changes, and any number of
// goroutines may use it.
type Dictionary struct{ lexicon *lexicon.Lexicon }

var builtIn struct {
	sync.Once
	dictionary Dictionary
}

// English returns the built-in dictionary, of American and British spellings.
// It is used where it lies in the program, so it takes no time to load.
func English() *Dictionary {
	builtIn.Do(func() {
		f, err := search.OpenEmbedded(english.Dictionary())
		if err == nil {
			builtIn.dictionary.lexicon, err = lexicon.Open(f, 0)
		}
		mustBeCurrent(err)
	})
	return &builtIn.dictionary
}

// mustBeCurrent stops a program that was built with files of another layout.
func mustBeCurrent(err error) {
	if err != nil {
		panic(fmt.Errorf("%w; run go generate ./corpora/english", err))
	}
}

// NewDictionary indexes words, which may be phrases, on at most threads
// goroutines; 0 means all. The counts of repeated words add up, and a word
// without a count is as rare as the rarest with one.
func NewDictionary(ctx context.Context, words []corpora.Word, threads int) (*Dictionary, error) {
	least := 1.0
	for _, w := range words {
		if !(w.Count >= 0) || math.IsInf(w.Count, 1) {
			return nil, fmt.Errorf("the count of %q is %v, not a number from 0 up", w.Text, w.Count)
		} else if w.Count > 0 {
			least = min(least, w.Count)
		}
	}
	share := englishShare(words)
	// A short list has too few neighbours for the English model to tell apart.
	const fewestForModel = 1000
	source := lexicon.Source{Entries: make([]lexicon.Entry, len(words)), English: share > 0.5 && len(words) >= fewestForModel}
	for i, w := range words {
		source.Entries[i] = lexicon.Entry{Text: w.Text, Count: max(w.Count, least/2)}
		if source.English && isOffensive(w.Text) {
			source.Entries[i].Flags = lexicon.Offensive
		}
	}
	x, err := lexicon.Build(ctx, source, threads)
	if err != nil {
		return nil, err
	}
	return &Dictionary{x}, nil
}

// englishShare samples how many of the words are English.
func englishShare(words []corpora.Word) float64 {
	const sample = 200
	known, tried := 0, 0
	for i := 0; i < len(words); i += len(words)/sample + 1 {
		if _, ok := findEnglish(words[i].Text); ok {
			known++
		}
		tried++
	}
	return float64(known) / float64(max(tried, 1))
}

func findEnglish(word string) (id int, ok bool) {
	return English().lexicon.Find(lexicon.Key(strings.TrimSuffix(word, "'s")))
}

func englishListing(word string) rank.Listing {
	listing, _ := rank.Lexicons{English().lexicon}.Lookup(word)
	return listing
}

func isOffensive(word string) bool {
	id, ok := findEnglish(word)
	return ok && English().lexicon.Commonest(id).Is(lexicon.Offensive)
}

// Len returns the number of words, counting once those that differ only in
// capitals, accents or apostrophes.
func (d *Dictionary) Len() int { return d.lexicon.Len() }

// Save writes the dictionary in a form that [OpenDictionary] uses in place.
func (d *Dictionary) Save(w io.Writer) error { return d.lexicon.Save(w) }

// OpenDictionary returns the dictionary that [Dictionary.Save] wrote to f,
// which must stay open while it is used. It checks all of f for damage.
func OpenDictionary(f *search.File, threads int) (*Dictionary, error) {
	if err := f.Verify(); err != nil {
		return nil, err
	}
	x, err := lexicon.Open(f, threads)
	if err != nil {
		return nil, err
	}
	return &Dictionary{x}, nil
}
