package spell

import (
	"context"
	"io"
	"sync"

	"github.com/fuzzy/fuzzy/corpora/english"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/spell/internal/rank"
)

// A Model says how likely each slip is in English, and how to weigh that
// against a word's frequency and sound. It never changes.
type Model struct{ model *rank.Model }

// A Pair is a misspelling and the word that was meant.
type Pair struct{ Typed, Intended string }

// Train learns a model from some thousands of pairs, on at most threads
// goroutines; 0 means all. It passes over pairs whose correction is not in the
// dictionary or is not credible. The result depends on the pairs' order, but
// not on the number of threads.
func Train(ctx context.Context, dictionary *Dictionary, pairs []Pair, threads int) (*Model, error) {
	examples := make([]rank.Pair, len(pairs))
	for i, p := range pairs {
		examples[i] = rank.Pair{Typed: p.Typed, Intended: p.Intended}
	}
	model, err := rank.Train(ctx, dictionary.lexicon, examples, threads)
	if err != nil {
		return nil, err
	}
	return &Model{model}, nil
}

// Save writes the model for [OpenModel].
func (m *Model) Save(w io.Writer) error {
	return search.Save(w, m.model, search.Settings{"for": "misspellings"})
}

// OpenModel returns the model that [Model.Save] wrote to f, which must stay
// open while it is used.
func OpenModel(f *search.File) (*Model, error) {
	m := &Model{new(rank.Model)}
	if err := f.Load(m.model); err != nil {
		return nil, err
	}
	return m, nil
}

var builtInModel struct {
	sync.Once
	*Model
}

func englishModel() *rank.Model {
	builtInModel.Do(func() {
		f, err := search.OpenEmbedded(english.Model())
		if err == nil {
			builtInModel.Model, err = OpenModel(f)
		}
		mustBeCurrent(err)
	})
	return builtInModel.model
}
