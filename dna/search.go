package dna

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/fuzzy/fuzzy/internal/seqsieve"
	"github.com/fuzzy/fuzzy/search"
)

// All is the Count that asks for every hit within the limit.
const All = -1

// An Index says how candidates are found. It changes the time taken, never the
// answer. The zero value picks the fastest.
type Index struct {
	// Scan verifies every target, and builds no index.
	Scan bool
	// Structure, if not nil, is a metric index to use, such as vptree.VP{}. It
	// serves only comparisons of whole against whole with no overhang.
	Structure search.Structure
}

// SearchOptions define a hit. The zero value asks for the one best target that
// holds the whole query, on either strand, at an identity of 0.97 or more.
type SearchOptions struct {
	Limit Limit
	// Global aligns the whole query with the whole target.
	Global bool
	// Overhang is how many letters at each end of the query may hang past the
	// target for free.
	Overhang int
	// Hamming allows substitutions only.
	Hamming bool
	Strands Strands
	// Count is the most hits for a query, or [All]. 0 means 1.
	Count int
	// Unambiguous gives no hit for a query whose best hits tie between targets.
	Unambiguous bool

	Index Index
	// Threads is the most goroutines that indexing uses. 0 means one for each
	// processor.
	Threads int
}

// A Hit is the best alignment of a query in one target. Of equally good ones it
// is the one on the plus strand, and then the leftmost.
type Hit struct {
	Target int // its position in the database
	// Minus says that the query's reverse complement is what is aligned. The
	// query's positions then count along that reverse complement.
	Minus    bool
	Identity float64 // 1 - edits/len(query)
	Alignment
}

// A Searcher searches a database. Any number of goroutines may use it.
type Searcher struct {
	db       *Database
	options  SearchOptions
	rule     seqsieve.Rule
	edits    int
	seeds    *seqsieve.Index
	other    *search.Index[string] // if not nil, it finds the hits, and seeds only aligns them
	scratch  sync.Pool
	verified atomic.Int64
}

type searchScratch struct {
	finder    *seqsieve.Finder
	query     []byte
	neighbors []search.Neighbor
	hits      []seqsieve.Hit
}

var errNoMetric = errors.New("a metric index serves only comparisons of whole against whole with no overhang")

// NewSearcher prepares a search of db.
func NewSearcher(ctx context.Context, db *Database, options SearchOptions) (*Searcher, error) {
	identity, edits, err := options.Limit.resolve()
	switch {
	case err != nil:
		return nil, err
	case options.Overhang < 0:
		return nil, errOverhang
	case options.Count < All:
		return nil, errors.New("the number of hits must not be negative")
	case options.Index.Structure != nil && (!options.Global || options.Overhang > 0):
		return nil, errNoMetric
	}
	s := &Searcher{db: db, options: options, edits: edits, rule: seqsieve.Rule{
		Global: options.Global, Hamming: options.Hamming, Overhang: options.Overhang,
		BothStrands: options.Strands.both(BothStrands, db.alphabet),
	}}
	if method := s.method(identity); method != nil {
		s.seeds = seqsieve.Unindexed(&db.letters)
		if err = db.letters.Check(db.letters.Text()); err == nil {
			s.other, err = search.Build(ctx, db.letters.All(), method, search.Options{Threads: options.Threads})
		}
	} else if options.Index.Scan {
		s.seeds = seqsieve.Unindexed(&db.letters)
	} else {
		s.seeds, err = db.index(ctx, options.Threads)
	}
	if err != nil {
		return nil, err
	}
	s.rule.Identity = identity
	s.scratch.New = func() any { return &searchScratch{finder: s.seeds.NewFinder(s.rule)} }
	return s, nil
}

// method returns an index to use in place of the database's seeds, or nil.
func (s *Searcher) method(identity float64) search.Method[string] {
	if index := s.options.Index; index.Structure != nil {
		return search.Using(s.rule.Measure(), index.Structure)
	} else if index.Scan || !s.rule.Global {
		return nil
	}
	tags := seqsieve.Tags{Rule: s.rule, Edits: s.edits}
	if identity > 0 {
		longest := 0
		for i := range s.db.Len() {
			longest = max(longest, s.db.Length(i))
		}
		// A longer query than this has too many edits by its length alone.
		tags.Edits = seqsieve.Rule{Identity: identity}.Budget(int(min(float64(longest)/identity, MaxLength)) + 1)
	}
	if tags.Suits(s.db.Len(), len(s.db.letters.Text())) {
		return tags
	}
	return nil
}

// Search appends the hits of query to dst: by edits, and then in the order of
// the targets. An empty query has none.
func (s *Searcher) Search(dst []Hit, query string) (all []Hit, err error) {
	if err := checkLength(Sequence{Title: "query", Letters: query}); err != nil || query == "" {
		return dst, err
	}
	// Damage is final, so scratch space that it left in disorder is not used again.
	w := s.scratch.Get().(*searchScratch)
	defer s.scratch.Put(w)
	if guard := s.db.letters.Guard(); guard.Active() {
		if err := guard.Spend(len(query)); err != nil {
			return dst, err
		}
		all = dst
		defer search.Catch(&err)
	}
	w.query = s.db.alphabet.normalized(w.query, query)
	query = seqsieve.View(w.query)
	found, err := s.wanted(w, query)
	for _, f := range found {
		hit := Hit{Target: f.Target, Identity: identityOf(f.Edits, len(query))}
		hit.Alignment, hit.Minus = w.finder.Align(query, f)
		hit.Runs = slices.Clone(hit.Runs)
		dst = append(dst, hit)
	}
	s.verified.Add(int64(w.finder.Verified))
	w.finder.Verified = 0
	return dst, err
}

// identityOf is never below 0, though whole against whole may take more edits
// than the query has letters.
func identityOf(edits, length int) float64 {
	if edits == 0 {
		return 1
	}
	return max(0, float64(length-edits)/float64(length))
}

func (s *Searcher) wanted(w *searchScratch, query string) ([]seqsieve.Hit, error) {
	limit, count := min(s.edits, s.rule.Budget(len(query))), max(1, s.options.Count)
	if s.options.Count == All {
		count = 0
	}
	found, err := s.find(w, query, limit, count)
	if !s.options.Unambiguous || len(found) == 0 {
		return found, err
	}
	if count == 1 {
		found, err = s.find(w, query, found[0].Edits, 2)
	}
	if len(found) > 1 && found[0].Edits == found[1].Edits {
		return nil, err
	}
	return found, err
}

func (s *Searcher) find(w *searchScratch, query string, limit, count int) (_ []seqsieve.Hit, err error) {
	if s.other == nil {
		return w.finder.Find(query, limit, count, nil), nil
	}
	w.neighbors, err = s.other.Search(w.neighbors[:0], query, search.Within(float64(limit)).Best(count))
	w.hits = w.hits[:0]
	for _, n := range w.neighbors {
		w.hits = append(w.hits, seqsieve.Found(n.ID, int(n.Distance)))
	}
	return w.hits, err
}

// Evaluations returns how many distances all searches have measured.
func (s *Searcher) Evaluations() int64 {
	if s.other != nil {
		return s.other.Stats().Evaluations
	}
	return s.verified.Load()
}
