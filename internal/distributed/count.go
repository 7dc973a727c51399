// The second step gives each shingle that several documents have a token: how
// common it is, in powers of two, and then the place where it was first met. So
// tokens go from the rarest to the commonest, and what near-copies share has
// consecutive ones, as in the sieve on one machine.

package distributed

import (
	"slices"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/internal/setsieve"
)

type counter struct {
	*outbox
	questions []question
	shingles  int

	file int
	rows uint64 // of the file, so far
}

// A question is a share of a piece's shingles.
type question struct {
	share
	piece place
	// Of those that may be repeated: where the piece has them, and their numbers in this task.
	places []place
	runs   []setsieve.Run
}

func (c *counter) take(k kind, key int64, entries *cursor) error {
	piece := place(key)
	if k == pieceShingles {
		s := entries.share()
		c.questions, c.shingles = append(c.questions, question{share: s, piece: piece}), c.shingles+len(s.hashes)/8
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
	// Most shingles occur once, and a filter spares those a place in the table.
	filter := setsieve.NewFilter(c.shingles)
	var hashes, suspects []uint64
	for _, q := range c.questions {
		hashes = q.readHashes(hashes)
		filter.Count(hashes)
	}
	likely := c.shingles / 4
	numbering, tallies := setsieve.NewNumbering(likely), pages.Make[tally](likely)[:0]
	var met []tally
	for i := range c.questions {
		q := &c.questions[i]
		hashes = q.readHashes(hashes)
		suspects = slices.Grow(suspects[:0], len(hashes))[:len(hashes)]
		if hashes, met, err = q.sift(hashes, suspects[:filter.Keep(suspects, hashes)], met[:0]); err != nil {
			return err
		}
		if q.runs, err = numbering.Add(nil, hashes); err != nil {
			return err
		}
		q.share, q.places = share{}, make([]place, 0, len(met))
		for number := range setsieve.Numbers(q.runs) {
			own := met[len(q.places)]
			if q.places = append(q.places, own.first); number == len(tallies) {
				tallies = append(tallies, own)
			} else {
				tallies[number] = tally{tallies[number].documents + own.documents, min(tallies[number].first, own.first)}
			}
		}
	}
	for _, q := range c.questions {
		c.answer(q, tallies)
	}
	return nil
}

// sift keeps the hashes that are suspects, or repeated within their piece, and
// appends what the piece knows of them to met.
func (q *question) sift(hashes, suspects []uint64, met []tally) ([]uint64, []tally, error) {
	gaps, at := cursor{rest: q.gaps}, q.piece
	for _, hash := range hashes {
		gap, count := gaps.gap()
		if at += place(gap); len(suspects) > 0 && suspects[0] == hash {
			suspects = suspects[1:]
		} else if count == 1 {
			continue
		}
		hashes[len(met)], met = hash, append(met, tally{count, at})
	}
	if gaps.damaged {
		return nil, nil, errDamaged
	}
	return hashes[:len(met)], met, nil
}

// answer tells a piece of the shingles in q that are repeated.
func (c *counter) answer(q question, tallies []tally) {
	answers, last := c.entry(), q.piece
	for number := range setsieve.Numbers(q.runs) {
		at := q.places[0]
		if q.places = q.places[1:]; tallies[number].documents > 1 {
			answers, last = answers.repeat(at-last, at, newToken(tallies[number].documents, tallies[number].first)), at
		}
	}
	c.sendWhole(envelope{pieceRepeats, c.job.partOfPiece(q.piece), int64(q.piece)}, answers)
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
