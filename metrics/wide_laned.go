package metrics

import "github.com/fuzzy/fuzzy/search"

// HasLanes implements [search.PartlyLaned]. A tree's buckets are measured by
// the inner store.
func (s *wideStore) HasLanes() bool {
	inner, ok := s.Store.(search.PartlyLaned)
	return ok && inner.HasLanes()
}
