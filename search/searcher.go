package search

// A Searcher runs one goroutine's queries against an [Index], sparing each the
// trip to a shared pool that [Index.Search] makes.
type Searcher[T any] struct {
	index            *Index[T]
	seen             *snapshot[T]
	walkers          []Walker[T] // one for each part of seen
	collector        Collector
	queries, matches int64
}

// NewSearcher returns a searcher, which the caller closes when done.
func (x *Index[T]) NewSearcher() *Searcher[T] {
	if s, ok := x.searchers.Get().(*Searcher[T]); ok {
		return s
	}
	return &Searcher[T]{index: x, seen: &snapshot[T]{}}
}

// Close adds the searcher's work to the index's [Stats] and hands its buffers
// back. The searcher must not be used again.
func (s *Searcher[T]) Close() {
	x := s.index
	x.queries.Add(s.queries)
	x.matches.Add(s.matches)
	x.evaluations.Add(s.collector.evaluations)
	s.queries, s.matches, s.collector.evaluations = 0, 0, 0
	x.searchers.Put(s)
}

// Search is [Index.Search].
func (s *Searcher[T]) Search(dst []Neighbor, query T, l Limits) ([]Neighbor, error) {
	if s.index.guard.Active() {
		return s.searchChecked(dst, query, &l)
	}
	return s.search(dst, query, &l)
}

func (s *Searcher[T]) search(dst []Neighbor, query T, l *Limits) ([]Neighbor, error) {
	if err := l.validate(); err != nil {
		return dst, err
	}
	if now := s.index.current.Load(); now != s.seen {
		s.catchUp(now)
	}
	c := &s.collector
	c.reset(l)
	for i, walker := range s.walkers {
		c.enter(&s.seen.parts[i].roster)
		if err := walker.Walk(query, c); err != nil {
			return dst, err
		}
	}
	c.settle()
	s.queries++
	s.matches += int64(len(c.found))
	return append(dst, c.found...), nil
}

// Expect says that the next searches will be for these queries, in order, which
// speeds up engines that wait for memory. Only the first [Lookahead] count.
// [Index.Batch] and [Index.Join] do this themselves.
func (s *Searcher[T]) Expect(queries []T, l Limits) {
	if s.index.guard.Active() {
		return
	}
	for _, walker := range s.walkers {
		if expecter, ok := walker.(Expecter[T]); ok {
			expecter.Expect(queries[:min(len(queries), Lookahead)], l)
		}
	}
}

// catchUp moves to a later snapshot, keeping the walkers of engines that remain.
func (s *Searcher[T]) catchUp(now *snapshot[T]) {
	walkers := s.walkers[:0]
	for i, p := range now.parts {
		if i < len(s.walkers) && s.seen.parts[i].contents == p.contents {
			walkers = walkers[:i+1]
		} else {
			walkers = append(walkers, p.engine.NewWalker())
		}
	}
	s.seen, s.walkers = now, walkers
}
