package spell

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/fuzzy/fuzzy/internal/lexicon"
	"github.com/fuzzy/fuzzy/spell/internal/syntax"
)

// Names are the words in a project's identifiers and paths. A comment in one
// file often uses a name from another, which then only looks misspelled. The
// zero value holds none, and any number of goroutines may use it.
type Names struct {
	mutex     sync.RWMutex
	keys      hashTable
	surveyors sync.Pool
}

// A surveyor is one goroutine's share of [Names].
type surveyor struct {
	met    fineSet
	piece  *piece
	cutter syntax.Cutter
	spans  []syntax.Span
	traces [pieceBytes]trace
	keys   []uint64
}

// Add notes the names in a file's path and in its text.
func (n *Names) Add(path, text string) {
	s, ok := n.surveyors.Get().(*surveyor)
	if !ok {
		s = &surveyor{piece: newPiece()}
	}
	defer n.surveyors.Put(s)
	s.keys, s.spans = s.keys[:0], s.cutter.Cut(path, text)
	if s.note(path); slices.ContainsFunc(s.spans, isCode) {
		s.read(text)
	}
	n.mutex.Lock()
	defer n.mutex.Unlock()
	for _, key := range s.keys {
		n.keys.set(key, 1)
	}
}

func isCode(s syntax.Span) bool { return s.Kind == syntax.Code }

func (s *surveyor) read(text string) {
	for i := range s.spans {
		if !isCode(s.spans[i]) {
			s.spans[i].Kind = syntax.Quoted
		}
	}
	s.piece.each(text, s.spans, func(tokens int) {
		for mark, noticed := range s.met.sift(text, s.piece, s.traces[:tokens]) {
			for ; noticed != 0; noticed &= noticed - 1 {
				i := 64*mark + bits.TrailingZeros64(noticed)
				s.met.add(s.piece.hashes[i], asIdentifier)
				start, end := s.piece.token(i)
				s.note(text[start:end])
			}
		}
	})
}

func (s *surveyor) note(name string) {
	const shortest = 3 // any two letters are a name somewhere
	for name != "" {
		length, isWord := nextPart(name)
		if isWord && length >= shortest {
			var key [64]byte
			s.keys = append(s.keys, hashOf(lexicon.View(lexicon.AppendKey(key[:0], name[:length]))))
		}
		name = name[length:]
	}
}

func (n *Names) has(key string) bool {
	if n == nil {
		return false
	}
	n.mutex.RLock()
	defer n.mutex.RUnlock()
	return n.keys.get(hashOf(key)) != 0
}
