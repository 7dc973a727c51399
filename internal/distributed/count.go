// The second step gives each shingle that several documents have a token: how
// common it is, in powers of two, and then the place where it was first met. So
// tokens go from the rarest to the commonest, and what near-copies share has
// consecutive ones, as in the sieve on one machine.

package distributed

import (
	"math/bits"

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
	runs    []setsieve.Run // of its shingles' numbers in this task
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

func (c *counter) end() (err error) {
	const bytesAnEntry = 9
	numbering, tallies := setsieve.NewNumbering(c.bytes/bytesAnEntry), make([]tally, 0, c.bytes/bytesAnEntry)
	var hashes []uint64
	var met []tally
	var runs []setsieve.Run
	for i := range c.shares {
		s, entries := &c.shares[i], cursor{rest: c.shares[i].entries}
		hashes, met = hashes[:0], met[:0]
		for at := s.piece; entries.more(); {
			gap, hash, count := entries.shingle()
			at += place(gap)
			hashes, met = append(hashes, hash), append(met, tally{count, at})
		}
		if entries.damaged {
			return errDamaged
		}
		start := len(runs)
		if runs, err = numbering.Add(runs, hashes); err != nil {
			return err
		}
		s.runs = runs[start:]
		next := 0
		for _, run := range s.runs {
			for number := range run.All {
				if number == len(tallies) {
					tallies = append(tallies, met[next])
				} else {
					tallies[number].documents += met[next].documents
				}
				next++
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
	entries, answers := cursor{rest: s.entries}, c.entry()
	at, last := s.piece, s.piece
	for _, run := range s.runs {
		for number := range run.All {
			gap, _, _ := entries.shingle()
			at += place(gap)
			if t := tallies[number]; t.documents > 1 {
				answers, last = answers.repeat(at-last, at, newToken(t.documents, t.first)), at
			}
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
