// The first step cuts splits into pieces of bounded length, and numbers the
// shingles of each piece. Each number is sent to be counted once, so
// boilerplate costs a few entries a piece, and an exact copy within a piece none.

package distributed

import (
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/dedup"
	"github.com/fuzzy/fuzzy/internal/setsieve"
)

type shingler struct {
	*outbox
	words    dedup.Shingler
	shingles []uint64
	runs     []setsieve.Run

	piece     place
	lines     int // of the split
	rows      int // of the piece
	bytes     int64
	ledger    ledger
	originals map[xxh3.Uint128]int // the first row with each list of shingles
}

// shingle takes lines of JSON Lines, keyed by their places. The lines of a split
// come together and in order.
func shingle(in io.Reader, out *outbox) error {
	s := shingler{outbox: out, words: dedup.Shingler{Size: out.job.Shingle}}
	for m, err := range messages(in) {
		if err != nil {
			return err
		}
		row := place(m.key)
		if row.split() >= s.job.Splits {
			return errDamaged
		}
		if row.split() != s.piece.split() {
			s.endPiece()
			s.piece, s.lines = row-place(row.offset()), 0
		} else if s.bytes >= s.job.pieceLength() {
			s.endPiece()
		}
		s.lines++
		if err := s.add(row, unsafe.String(unsafe.SliceData(m.body), len(m.body))); err != nil {
			return s.locate(err)
		}
	}
	s.endPiece()
	return nil
}

// locate can count lines only from the start of the split.
func (s *shingler) locate(err error) error {
	file := s.job.Files[s.job.file(s.piece)]
	if skipped := int64(s.piece.split()-file.FirstSplit) * s.job.PartBytes; skipped > 0 {
		return fmt.Errorf("%s: line %d after byte %d: %w", file.Name, s.lines, skipped, err)
	}
	return &corpora.Error{Name: file.Name, Line: s.lines, Err: err}
}

var (
	errNotUTF8      = errors.New("is not UTF-8, the only encoding that a cluster reads")
	errSplitTooLong = errors.New("the file unpacks to more than the limit of 2³⁶ shingles; cut it into several")
)

func (s *shingler) add(row place, line string) error {
	if !utf8.ValidString(line) {
		return errNotUTF8
	}
	if line = corpora.Trim(line); line == "" {
		return nil
	}
	text, id, err := corpora.JSONDocument(line, s.job.Field, s.job.ID)
	if err != nil {
		return err
	}
	if s.rows == 0 {
		const bytesAShingle = 5
		s.ledger.reset(int(min(s.job.Files[s.job.file(row)].Bytes, s.job.PartBytes, 1<<30) / bytesAShingle))
		s.originals = map[xxh3.Uint128]int{}
	}
	s.shingles = s.words.Append(s.shingles[:0], text)
	d := pieceDocument{document: document{row, []byte(id)}, number: s.rows, original: s.rows, known: len(s.ledger.hashes)}
	if !s.job.Pairs {
		digest := xxh3.Hash128(unsafe.Slice((*byte)(unsafe.Pointer(&s.shingles[0])), 8*len(s.shingles)))
		if original, ok := s.originals[digest]; ok {
			d.original = original
		}
		s.originals[digest] = d.original
	}
	if s.runs = s.runs[:0]; !d.isCopy() {
		s.runs = s.ledger.add(s.runs, s.shingles)
	}
	if (s.piece + place(len(s.ledger.hashes))).split() != s.piece.split() {
		return errSplitTooLong
	}
	s.send(envelope{pieceDocuments, s.job.partOfPiece(s.piece), int64(s.piece)}, s.entry().pieceDocument(d, s.runs))
	s.rows, s.bytes = s.rows+1, s.bytes+int64(len(line))
	return nil
}

func (s *shingler) endPiece() {
	if s.rows == 0 {
		return
	}
	key, parts := int64(s.piece), s.job.Parts
	s.send(envelope{pieceRows, int32(s.job.file(s.piece) % parts), key}, s.entry().number(uint64(s.rows)))
	s.ledger.shares(parts, func(part int32, some share) {
		s.scratch = s.entry().share(some)
		s.sendWhole(envelope{pieceShingles, part, key}, s.scratch)
	})
	s.piece += place(len(s.ledger.hashes))
	s.rows, s.bytes = 0, 0
}

// A pieceDocument waits for the counts of its shingles. Its id is "" if it has
// none of its own.
type pieceDocument struct {
	document
	number   int // among the rows of the piece
	original int // the number of the first row like it
	known    int // how many shingles the piece had before it
	runs     []byte
}

func (d *pieceDocument) isCopy() bool { return d.original != d.number }

// mostInPiece bounds the rows and the shingles of a piece.
const mostInPiece = 1<<31 - 1

func (e entry) pieceDocument(d pieceDocument, runs []setsieve.Run) entry {
	var coded entry
	for _, run := range runs {
		coded = coded.number(uint64(run.First)).number(uint64(run.Len))
	}
	return e.document(d.document).number(uint64(d.number)).number(uint64(d.original)).number(uint64(d.known)).text(coded)
}

func (c *cursor) pieceDocument() pieceDocument {
	return pieceDocument{c.document(), c.upTo(mostInPiece), c.upTo(mostInPiece), c.upTo(mostInPiece), c.text()}
}
