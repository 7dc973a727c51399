// A message between steps is one byte for its kind, then any number of entries of
// that kind. Each entry stands alone, so equal keys may come in any order.

package distributed

import (
	"encoding/binary"
	"math"
)

// Kinds are in the order of the steps that read them. Other steps pass them on.
type kind byte

const (
	// For count.
	pieceShingles kind = iota // some of a piece's shingles, with their counts in it
	pieceRows                 // how many rows a piece has
	// For route.
	pieceDocuments // each document, as runs of the piece's numbers for shingles
	pieceRepeats   // the token of each shingle that is in several documents
	pieceFirstRow  // how many rows of its file precede a piece
	// For join.
	candidates
	// For settle.
	doubtfulLinks
	// For print.
	sureLinks
	copyLinks // from an exact copy, to the first like it in its piece
	kinds
)

// An entry is built by appending its fields.
type entry []byte

func (e entry) number(n uint64) entry { return binary.AppendUvarint(e, n) }
func (e entry) word(w uint64) entry   { return binary.LittleEndian.AppendUint64(e, w) }
func (e entry) text(s []byte) entry   { return append(e.number(uint64(len(s))), s...) }

// A cursor reads the fields of entries. Past any damage it gives zeros.
type cursor struct {
	rest    []byte
	damaged bool
}

func (c *cursor) more() bool { return len(c.rest) > 0 }

func (c *cursor) fail() uint64 {
	c.rest, c.damaged = nil, true
	return 0
}

func (c *cursor) number() uint64 {
	n, size := binary.Uvarint(c.rest)
	if size <= 0 {
		return c.fail()
	}
	c.rest = c.rest[size:]
	return n
}

// upTo reads a number that cannot be more than most.
func (c *cursor) upTo(most int) int {
	if n := c.number(); n <= uint64(most) {
		return int(n)
	}
	return int(c.fail())
}

func (c *cursor) word() uint64 {
	if len(c.rest) < 8 {
		return c.fail()
	}
	w := binary.LittleEndian.Uint64(c.rest)
	c.rest = c.rest[8:]
	return w
}

func (c *cursor) text() []byte {
	n := c.upTo(len(c.rest))
	if n > len(c.rest) {
		n = int(c.fail())
	}
	text := c.rest[:n]
	c.rest = c.rest[n:]
	return text
}

// A document is a row of the corpus, and the id that is printed for it.
type document struct {
	row place
	id  []byte
}

func (e entry) document(d document) entry { return e.number(uint64(d.row)).text(d.id) }

func (c *cursor) document() document { return document{place(c.number()), c.text()} }

// A link says that to is a duplicate of from, unless from is dropped or there is a
// better link. Among pairs, to is the earlier document.
type link struct {
	to, from document
	score    float64
}

func (e entry) link(l link) entry {
	return e.document(l.to).document(l.from).word(math.Float64bits(l.score))
}

func (c *cursor) link() link {
	return link{c.document(), c.document(), math.Float64frombits(c.word())}
}
