package lexicon

import (
	"context"
	"fmt"
	"io"

	"github.com/fuzzy/fuzzy/search"
)

// Sections implements [search.Flat].
func (x *Lexicon) Sections(s *search.Sections) {
	search.Value(s, &x.Facts)
	search.Section(s, &x.slots)
	search.Section(s, &x.entries)
	search.Section(s, &x.spellings)
	search.Section(s, &x.voiced)
	search.Section(s, &x.voicedEnds)
	search.Section(s, &x.pairs)
	search.Section(s, &x.trigrams)
	x.Keys.Sections(s)
	x.Sounds.Sections(s)
}

// Save writes the lexicon for [Open].
func (x *Lexicon) Save(w io.Writer) error { return search.Save(w, x, search.Settings{"for": "spell"}) }

// Open returns the lexicon in f, whose look-ups do not check for damage.
func Open(f *search.File, threads int) (*Lexicon, error) {
	if kind := f.Settings()["for"]; kind != "spell" {
		return nil, fmt.Errorf("%s: %w: it is for %s, not for spell", f.Name(), search.ErrMismatch, kind)
	}
	x := &Lexicon{}
	err := x.index(context.Background(), nil, nil, threads)
	if err == nil {
		err = f.Load(x)
	}
	if err != nil {
		return nil, err
	}
	return x, nil
}
