// With d edits, one of d+1 pieces of a pattern survives intact. Locating first
// finds the pieces, in bit planes of the genome, and verifies around them in
// lanes. That leaves a few regions, in which the places are then worked out.

package dna

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/kernels/pieces"
	"github.com/fuzzy/fuzzy/kernels/stripe"
)

// LocateOptions define a place. The zero value finds exact occurrences on both
// strands.
type LocateOptions struct {
	// Edits is the most edits. Unless Hamming is set, it must be less than the
	// length of every pattern that is not empty.
	Edits int
	// Hamming allows substitutions only.
	Hamming bool
	Strands Strands
	// PAM, such as "NGG", must follow the pattern on its own strand, without
	// edits. It is no part of the place.
	PAM string
	// Threads is the most goroutines to use. 0 means one for each processor.
	Threads int
}

// A Place is where a pattern occurs.
type Place struct {
	Pattern, Target int // positions among the patterns and in the database
	Start, End      int // on the plus strand
	Edits           int
	Minus           bool
}

// Locate calls emit, one call at a time, with every place of each pattern: by
// pattern, target, start and end, and then the plus strand first. It stops at
// the first error from emit. It needs no index.
//
// A place is a local minimum of the edits over the positions where the pattern
// may end along its own strand, a level stretch counting once. An exact
// occurrence always counts, and so does every position under Hamming. IUPAC
// codes in a pattern match their bases; in a target they match nothing.
func (db *Database) Locate(ctx context.Context, patterns []Sequence, options LocateOptions, emit func(Place) error) error {
	options.Threads, options.PAM = parallel.Threads(options.Threads), db.alphabet.Normalize(options.PAM)
	l := &locator{LocateOptions: options, db: db, classes: newClasses(db.alphabet), strands: 2}
	if !options.Strands.both(BothStrands, db.alphabet) {
		l.strands = 1
	}
	if err := l.check(patterns); err != nil {
		return err
	}
	if err := db.letters.Check(db.letters.Text()); err != nil {
		return err
	}
	l.workers = make([]locateWorker, options.Threads)
	for first := 0; first < len(patterns); {
		count := l.prepare(patterns[first:])
		if err := l.locateGroup(ctx, first, count, emit); err != nil {
			return err
		}
		first += count
	}
	return nil
}

type locator struct {
	LocateOptions
	db      *Database
	classes *classes
	strands int
	workers []locateWorker

	// Patterns go in groups that share each block's planes.
	probes []probe // by pattern, then by strand
	layout pieces.Layout
}

func (l *locator) check(patterns []Sequence) error {
	if l.Edits < 0 {
		return errors.New("the limit of edits must not be negative")
	}
	for _, pattern := range patterns {
		name, length := fmt.Sprintf("the pattern %.60q", cmp.Or(pattern.ID(), pattern.Letters)), len(pattern.Letters)
		if err := l.classes.check(name, l.db.alphabet.Normalize(pattern.Letters)); err != nil {
			return err
		}
		if length > MaxPatternLength {
			return fmt.Errorf("%s has %d letters; the limit is %d, so search for it instead", name, length, MaxPatternLength)
		}
		if 0 < length && length <= l.Edits && !l.Hamming {
			return fmt.Errorf("%s has only %d letters, so with %d edits it is everywhere", name, length, l.Edits)
		}
	}
	l.Edits = min(l.Edits, MaxPatternLength)
	return l.classes.check("the PAM", l.PAM)
}

// prepare makes a group of the first patterns, and returns how many.
func (l *locator) prepare(patterns []Sequence) (count int) {
	l.probes, l.layout = l.probes[:0], pieces.Layout{}
	for letters := 0; count < min(len(patterns), 128) && letters < MaxPatternLength; count++ {
		pattern := l.db.alphabet.Normalize(patterns[count].Letters)
		for strand := range l.strands {
			l.probes = append(l.probes, l.newProbe(pattern, strand == 1))
		}
		letters += len(pattern)
	}
	for i := range l.probes {
		l.probes[i].filter = l.layout.Filter(l.probes[i].pieces)
	}
	for i := range l.workers {
		l.workers[i].locator, l.workers[i].ready = l, false
		for p := range l.workers[i].regions {
			l.workers[i].regions[p] = l.workers[i].regions[p][:0]
		}
	}
	return count
}

func (l *locator) locateGroup(ctx context.Context, first, count int, emit func(Place) error) error {
	blocks := (len(l.db.letters.Text()) + l.Edits + pieces.BlockLength - 1) / pieces.BlockLength
	err := parallel.For(ctx, blocks, l.Threads, func(run *parallel.Run) error {
		for block := range run.All {
			l.workers[run.Worker].siftBlock(block*pieces.BlockLength - l.Edits)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return parallel.Ordered(ctx, count, l.Threads, func(run *parallel.Run, places *[]Place) error {
		*places = (*places)[:0]
		for pattern := range run.All {
			from := len(*places)
			for strand := range l.strands {
				*places = l.workers[run.Worker].appendPlaces(*places, pattern*l.strands+strand, first+pattern)
			}
			slices.SortStableFunc((*places)[from:], func(a, b Place) int {
				return cmp.Or(cmp.Compare(a.Target, b.Target), cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
			})
		}
		return nil
	}, func(places *[]Place) error {
		for _, place := range *places {
			if err := emit(place); err != nil {
				return err
			}
		}
		return nil
	})
}

// A region is a part of the text, which may span targets, with a match in it.
type region struct{ start, end int }

type locateWorker struct {
	*locator
	ready    bool
	scanners []stripe.Scanner // by probe
	regions  [][]region       // by probe

	block     *pieces.Block
	padded    []byte
	positions []int32
	windows   []stripe.Window
	placer    placer
}

func (w *locateWorker) getReady() {
	if w.block == nil {
		w.block = new(pieces.Block)
	}
	for len(w.scanners) < len(w.probes) {
		w.scanners, w.regions = append(w.scanners, stripe.Scanner{}), append(w.regions, nil)
	}
	for i := range w.probes {
		w.scanners[i].ResetClasses(w.probes[i].forward, w.classes.class)
	}
	w.ready = true
}

// siftBlock notes the regions of all matches that touch a block's diagonals.
func (w *locateWorker) siftBlock(first int) {
	if !w.ready {
		w.getReady()
	}
	text := w.db.letters.Text()
	if length := w.layout.TextLength(); first >= 0 && first+length <= len(text) {
		w.block.Load(w.layout, text[first:])
	} else {
		w.padded = append(w.padded[:0], make([]byte, length)...)
		copy(w.padded[min(length, max(0, -first)):], text[max(0, first):])
		w.block.Load(w.layout, string(w.padded))
	}
	for i := range w.probes {
		p := &w.probes[i]
		if p.pieces != nil {
			w.positions = w.block.Find(w.positions[:0], p.filter)
		}
		switch {
		case p.own == "":
		case w.Hamming:
			w.regions[i] = w.appendUngapped(w.regions[i], p, first)
		default:
			w.regions[i] = w.appendGapped(w.regions[i], p, &w.scanners[i], first)
		}
	}
}

func (w *locateWorker) appendUngapped(regions []region, p *probe, first int) []region {
	text, length := w.db.letters.Text(), len(p.forward)
	if p.pieces == nil {
		return append(regions, region{max(0, first), min(len(text), first+pieces.BlockLength+length)})
	}
	for _, position := range w.positions {
		start := first + int(position)
		if start >= 0 && start+length <= len(text) && w.classes.mismatches(p.forward, text[start:], w.Edits) <= w.Edits {
			regions = append(regions, region{start, start + length})
		}
	}
	return regions
}

func (w *locateWorker) appendGapped(regions []region, p *probe, scanner *stripe.Scanner, first int) []region {
	text, edits := w.db.letters.Text(), w.Edits
	diagonals := 1
	if p.pieces == nil {
		diagonals = pieces.BlockLength / stripe.Lanes
		if len(p.forward) <= 64 {
			diagonals /= 4 // which narrows the regions, and repeats little
		}
		w.positions = w.positions[:0]
		for position := 0; position < pieces.BlockLength; position += diagonals {
			w.positions = append(w.positions, int32(position))
		}
	} else {
		w.positions = scanner.Sift(text, first, w.positions, edits)
	}
	w.windows = w.windows[:0]
	for _, position := range w.positions {
		diagonal := first + int(position)
		start, end := max(0, diagonal-edits), min(len(text), diagonal+diagonals-1+len(p.forward)+edits)
		if start < end {
			w.windows = append(w.windows, stripe.Window{Start: start, End: end, Limit: edits})
		}
	}
	scanner.Infix(text, w.windows)
	for i := range w.windows {
		if window := &w.windows[i]; window.Edits <= edits {
			regions = append(regions, region{window.Start, window.End})
		}
	}
	return regions
}

// appendPlaces appends the places in the regions that all workers found.
func (w *locateWorker) appendPlaces(places []Place, probe, pattern int) []Place {
	var regions []region
	for i := range w.workers {
		if w.workers[i].ready {
			regions = append(regions, w.workers[i].regions[probe]...)
		}
	}
	slices.SortFunc(regions, func(a, b region) int { return cmp.Compare(a.start, b.start) })
	w.placer.reset(w.locator, &w.probes[probe], pattern, places)
	for len(regions) > 0 {
		merged := regions[0]
		for ; len(regions) > 0 && regions[0].start <= merged.end; regions = regions[1:] {
			merged.end = max(merged.end, regions[0].end)
		}
		w.placer.placeIn(merged)
	}
	return w.placer.places
}
