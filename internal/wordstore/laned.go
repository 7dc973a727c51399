package wordstore

// HasLanes implements [search.PartlyLaned]: words too long for the lanes are
// measured one by one.
func (s *Store) HasLanes() bool {
	const samples = 32
	blocks, long := s.layout.blocks, 0
	for i := 0; i < samples && len(blocks) > 0; i++ {
		if !blocks[i*len(blocks)/samples].fitsLanes() {
			long++
		}
	}
	return long <= samples/2
}
