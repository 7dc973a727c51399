// The fifth step finishes greedy linkage. It is one task, through which the links
// still in doubt stream in the order of the corpus, so a chain of any length takes
// one pass. It holds a bit for each document, and no text or shingles.

package distributed

const settlingPart = 0

// settlingKey puts a link after every link that could drop l.from, and before any
// from l.to if it could drop that.
func (l link) settlingKey() int64 { return int64(max(2*l.to.row, 2*l.from.row+1)) }

const rowsAPage = 1 << 12

type settler struct {
	*outbox
	dropped map[place]*[rowsAPage / 64]uint64
}

func newSettler(out *outbox) *settler { return &settler{out, map[place]*[rowsAPage / 64]uint64{}} }

func (s *settler) take(_ kind, _ int64, entries *cursor) error {
	for entries.more() {
		l := entries.link()
		if s.isDropped(l.from.row) {
			continue
		}
		if l.from.row < l.to.row {
			s.drop(l.to.row)
		}
		s.sendToPrint(sureLinks, l)
	}
	return nil
}

func (s *settler) isDropped(row place) bool {
	page := s.dropped[row/rowsAPage]
	return page != nil && page[row%rowsAPage/64]>>(row%64)&1 != 0
}

func (s *settler) drop(row place) {
	if s.dropped[row/rowsAPage] == nil {
		s.dropped[row/rowsAPage] = new([rowsAPage / 64]uint64)
	}
	s.dropped[row/rowsAPage][row%rowsAPage/64] |= 1 << (row % 64)
}

func (s *settler) endKey() error { return nil }
func (s *settler) end() error    { return nil }
