package dna

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"sync"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/internal/seqsieve"
	"github.com/fuzzy/fuzzy/search"
)

// A Database holds the targets of a search, or a genome: a byte for each letter,
// and the titles. The first [Searcher] adds an index of seeds, which serves all
// later ones and takes up to 2³² - 1 letters. Goroutines may share a Database.
type Database struct {
	alphabet        Alphabet
	titles, letters seqsieve.Set

	indexing sync.Mutex
	seeds    *seqsieve.Index
}

// NewDatabase returns a database with a copy of the targets.
func NewDatabase(targets []Sequence, alphabet Alphabet) (*Database, error) {
	db, letters := &Database{alphabet: alphabet}, 0
	for _, target := range targets {
		letters += len(target.Letters)
	}
	db.letters.Grow(letters)
	for _, target := range targets {
		if err := db.add(target); err != nil {
			return nil, err
		}
	}
	return db, nil
}

// ReadDatabase reads a database from FASTA or FASTQ.
func ReadDatabase(in *corpora.Input, alphabet Alphabet) (*Database, error) {
	db, records := &Database{alphabet: alphabet}, in.Sequences()
	for ; records.Next(); records.Release() {
		if size, known := in.Size(); known && db.Len() == 0 {
			db.letters.Grow(int(min(size, seqsieve.MaxLetters)))
		}
		if err := db.add(records.Sequence()); err != nil {
			return nil, in.Errorf(records.Line(), "%w", err)
		}
	}
	if err := records.Err(); err != nil {
		return nil, err
	}
	return db, nil
}

func (db *Database) add(target Sequence) error {
	if err := checkLength(target); err != nil {
		return err
	}
	db.titles.Add(target.Title)
	db.alphabet.normalized(db.letters.Extend(len(target.Letters)), target.Letters)
	return nil
}

// Alphabet returns the alphabet of the targets, and so of queries.
func (db *Database) Alphabet() Alphabet { return db.alphabet }

// Len returns the number of targets.
func (db *Database) Len() int { return db.titles.Len() }

// Title returns the title of target i.
func (db *Database) Title(i int) string { return db.titles.At(i) }

// ID returns the title of target i, up to its first space.
func (db *Database) ID(i int) string { return Sequence{Title: db.Title(i)}.ID() }

// Length returns the number of letters in target i.
func (db *Database) Length(i int) int { return len(db.letters.At(i)) }

// Letters returns target i, normalized. Only a saved database can fail, with
// [search.ErrDamaged].
func (db *Database) Letters(i int) (string, error) {
	letters := db.letters.At(i)
	if err := db.letters.Check(letters); err != nil {
		return "", err
	}
	return letters, nil
}

func (db *Database) index(ctx context.Context, threads int) (_ *seqsieve.Index, err error) {
	db.indexing.Lock()
	defer db.indexing.Unlock()
	if db.seeds == nil {
		db.seeds, err = seqsieve.Build(ctx, &db.letters, threads)
	}
	return db.seeds, err
}

// saved is what a file holds of a database.
type saved struct {
	titles *seqsieve.Set
	seeds  *seqsieve.Index
}

func (s saved) Sections(sections *search.Sections) {
	s.titles.Sections(sections)
	s.seeds.Sections(sections)
}

// Save writes the database with its index, which it builds if need be.
func (db *Database) Save(ctx context.Context, w io.Writer, threads int) error {
	seeds, err := db.index(ctx, threads)
	if err != nil {
		return err
	}
	return search.Save(w, saved{&db.titles, seeds}, search.Settings{"for": "dna", "protein": strconv.FormatBool(db.alphabet == Protein)})
}

// Load returns the database that [Database.Save] wrote. It uses the file's
// memory, so the file stays open while the database and its strings are in use.
// Letters and seeds are checked as they are first used, so a search may fail
// with [search.ErrDamaged].
func Load(f *search.File) (*Database, error) {
	if kind := f.Settings()["for"]; kind != "dna" {
		return nil, fmt.Errorf("%s is an index for %q, not for dna", f.Name(), kind)
	}
	db := &Database{seeds: new(seqsieve.Index)}
	if f.Settings()["protein"] == "true" {
		db.alphabet = Protein
	}
	if err := f.Load(saved{&db.titles, db.seeds}); err != nil {
		return nil, err
	}
	db.letters = db.seeds.Targets
	return db, nil
}
