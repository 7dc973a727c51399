// The second step gives each shingle that several documents have a token: how
// common it is, in powers of two, and then the place where it was first met. So
// tokens go from the rarest to the commonest, and what near-copies share has
// consecutive ones, as in the sieve on one machine.

package distributed

import (
	"math/bits"
	"slices"

	"github.com/fuzzy/fuzzy/internal/setsieve"
)

// A token of 0 is a shingle that only one document has.
type token uint64

func newToken(documents uint64, first place) token {
	return token(min(bits.Len64(documents-1), 62))<<placeBits | token(first)
}

// documents returns a bound on how many have the shingle.
func (t token) documents() int { return 1 << (t >> placeBits) }
func (t token) first() place   { return place(t) & (1<<placeBits - 1) }

type counter struct {
	*outbox
	shares []share
	bytes  int

	file int
	rows uint64 // of the file, so far
}

// A share is one message of a piece's shingles.
type share struct {
	piece   place
	entries []byte
	// Of those that may be repeated: where the piece has them, and their numbers in this task.
	places []place
	runs   []setsieve.Run
}

func (c *counter) take(k kind, key int64, entries *cursor) error {
	piece := place(key)
	if k == pieceShingles {
		c.shares, c.bytes = append(c.shares, share{piece: piece, entries: entries.rest}), c.bytes+len(entries.rest)
		return nil
	}
	if file := c.job.file(piece); file != c.file {
		c.file, c.rows = file, 0
	}
	c.send(envelope{pieceFirstRow, c.job.partOfPiece(piece), key}, c.entry().number(c.rows))
	c.rows += entries.number()
	return nil
}

func (c *counter) endKey() error { return nil }

// A tally is what is known of one shingle.
type tally struct {
	documents uint64
	first     place
}

// read replaces hashes and tallies by those of the share's shingles.
func (s *share) read(hashes []uint64, tallies []tally) ([]uint64, []tally, error) {
	hashes, tallies = hashes[:0], tallies[:0]
	entries := cursor{rest: s.entries}
	for at := s.piece; entries.more(); {
		gap, hash, count := entries.shingle()
		at += place(gap)
		hashes, tallies = append(hashes, hash), append(tallies, tally{count, at})
	}
	if entries.damaged {
		return nil, nil, errDamaged
	}
	return hashes, tallies, nil
}

// Most shingles occur once, and a filter spares those a place in the table.
func (c *counter) end() (err error) {
	const bytesAnEntry = 9
	filter := setsieve.NewFilter(c.bytes / bytesAnEntry)
	var hashes, suspects []uint64
	var met, tallies []tally
	for _, s := range c.shares {
		if hashes, met, err = s.read(hashes, met); err != nil {
			return err
		}
		filter.Count(hashes)
	}
	numbering := setsieve.NewNumbering(c.bytes / bytesAnEntry / 8)
	for i := range c.shares {
		s := &c.shares[i]
		hashes, met, _ = s.read(hashes, met)
		suspects = slices.Grow(suspects[:0], len(hashes))[:len(hashes)]
		left, kept := suspects[:filter.Keep(suspects, hashes)], 0
		for j, hash := range hashes {
			if len(left) > 0 && left[0] == hash {
				left = left[1:]
			} else if met[j].documents == 1 {
				continue
			}
			hashes[kept], met[kept], kept = hash, met[j], kept+1
		}
		if s.runs, err = numbering.Add(nil, hashes[:kept]); err != nil {
			return err
		}
		s.entries, s.places = nil, make([]place, 0, kept)
		for number := range setsieve.Numbers(s.runs) {
			own := met[len(s.places)]
			if s.places = append(s.places, own.first); number == len(tallies) {
				tallies = append(tallies, own)
			} else {
				tallies[number].documents += own.documents
			}
		}
	}
	for _, s := range c.shares {
		c.answer(s, tallies)
	}
	return nil
}

// answer tells a piece of the shingles in s that are repeated.
func (c *counter) answer(s share, tallies []tally) {
	answers, last := c.entry(), s.piece
	for number := range setsieve.Numbers(s.runs) {
		at := s.places[0]
		if s.places = s.places[1:]; tallies[number].documents > 1 {
			answers, last = answers.repeat(at-last, at, newToken(tallies[number].documents, tallies[number].first)), at
		}
	}
	c.sendWhole(envelope{pieceRepeats, c.job.partOfPiece(s.piece), int64(s.piece)}, answers)
	c.scratch = answers
}

// A repeat names the token's place by how far it lies before the shingle's own.
func (e entry) repeat(gap, at place, t token) entry {
	return e.number(uint64(gap)).number(uint64(at-t.first())<<(64-placeBits) | uint64(t>>placeBits))
}

// repeat reads the shingle that follows the one at last.
func (c *cursor) repeat(last place) (at place, t token) {
	at = last + place(c.number())
	packed := c.number()
	return at, token(packed<<placeBits) | token(at-place(packed>>(64-placeBits)))
}
