package lexicon

import (
	"context"
	"fmt"
	"io"
	"strconv"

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
	search.Section(s, &x.pairEnds)
	search.Section(s, &x.trigrams)
	search.Section(s, (*[]uint64)(&x.attested))
	x.Common.Sections(s)
	x.Uncommon.Sections(s)
	x.Sounds.Sections(s)
}

// Save writes the lexicon for [Open]. It indexes the keys afresh, so that the
// file does not depend on what has been searched for.
func (x *Lexicon) Save(w io.Writer) error {
	keys, sounds := make([]string, x.Len()), make([]string, x.Sounds.Len())
	for id := range keys {
		keys[id] = x.Key(id)
	}
	for id := range sounds {
		sounds[id], _ = x.Sounds.Item(id)
	}
	fresh := *x
	if err := fresh.index(context.Background(), keys, sounds, 0, 2); err != nil {
		return err
	}
	return search.Save(w, &fresh, search.Settings{"for": "spell", "sieved": strconv.FormatBool(x.sieved)})
}

// Open returns the lexicon in f, whose look-ups do not check for damage.
func Open(f *search.File, threads int) (*Lexicon, error) {
	if kind := f.Settings()["for"]; kind != "spell" {
		return nil, fmt.Errorf("%s: %w: it is for %s, not for spell", f.Name(), search.ErrMismatch, kind)
	}
	x := &Lexicon{sieved: f.Settings()["sieved"] == "true"}
	err := x.index(context.Background(), nil, nil, threads)
	if err == nil {
		err = f.Load(x)
	}
	if err != nil {
		return nil, err
	}
	return x, nil
}
