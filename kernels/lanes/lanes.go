// Package lanes measures one query against many words at once, a word to each
// byte lane of the processor's vectors.
//
// Words lie transposed in blocks of [Width]. Letters are codes from 1 to 255.
// A block has a row for each letter of its longest word and a last row of
// lengths; shorter words are padded in front with code 0:
//
//	lane   0 1 2
//	row 0  f . a
//	row 1  u . l
//	row 2  z o i
//	row 3  z f g
//	row 4  4 2 4
//
// The layout is the same for every [kernels.Tier], and so are the answers.
package lanes

import (
	"encoding/binary"
	"slices"

	"github.com/fuzzy/fuzzy/kernels"
)

const (
	// Width is the number of words in a block.
	Width = 32
	// MaxLength is the most letters in a word or a query, so that their
	// Levenshtein distance fits a lane.
	MaxLength = 254
	// MaxBlocks is the most blocks in a [Batch]. It bounds the time spent in
	// assembly, which cannot be preempted.
	MaxBlocks = 64

	// BandLimit is the greatest limit whose diagonals fit a byte. Beyond it, a
	// block costs as much again for every eight letters of the query.
	BandLimit = 6
)

// A Metric is a distance that has lane kernels.
type Metric uint8

// The metrics.
const (
	Levenshtein Metric = iota
	OSA
	Damerau
	Indel
	Hamming
)

// Put writes a word into one lane of a block that was all zeros.
func Put(block []byte, lane int, codes []byte) {
	at := len(block) - Width*(len(codes)+1) + lane
	for _, code := range codes {
		block[at] = code
		at += Width
	}
	block[at] = byte(len(codes))
}

// A Batch is blocks with the same number of rows, to be measured together.
type Batch struct {
	Data    []byte
	Rows    []uint32 // where each block starts in Data, in rows; at least one
	Longest int      // the length of each block's longest word
	Uniform bool     // every word that matters has that length
	// Suffixes measures to each word's closest suffix, under Levenshtein, OSA or
	// Damerau. A block may then start at any of its rows, with Longest to match.
	Suffixes bool
}

// A job is all that a kernel reads and writes.
type job struct {
	data    []byte
	tables  []byte
	carries []byte
	margins []byte // for each lane: how far the distance lies below limit+1

	pairs   int // of blocks
	columns int
	stripes int // after the first

	above  byte // the band's rows above the table
	corner byte // the band's diagonal that ends in the table's corner
	margin byte // what margins are counted down from
	length byte // of the query
	anchor byte // all ones, or 0 for suffixes

	// For the kernels on planes.
	digits             [8][]byte
	state, extra, edge []byte
	gain               byte

	rows   [MaxBlocks]uint32
	depths [(MaxLength + 7) / 8]byte
}

type kernelSet struct {
	levenshteinBand, osaBand, damerauBand, indelBand             func(*job)
	levenshteinStripes, osaStripes, damerauStripes, indelStripes func(*job)
	hamming                                                      func(*job)

	levenshteinRow, levenshteinTwoRows, osaRow, damerauRow func(*job)
	commonFourRows, commonRowBackwards                     func(*job)
	pairRow, orderRow                                      func(*job)
	gainRow, addGain, tally                                func(*job)
}

// A Query is a word prepared for the kernels, and the results of the last
// [Query.Measure]. It belongs to one goroutine.
type Query struct {
	job     job
	tier    kernels.Tier
	kernels *kernelSet
	windows windows
	length  int
	ceiling int   // the limit of the last batch, plus one
	shift   uint8 // margins count in units of 1<<shift
	found   uint64
	hits    [MaxBlocks]uint32
}

// NewQuery returns an empty query that runs on a tier from [kernels.Supported].
func NewQuery(tier kernels.Tier) *Query {
	q := &Query{tier: tier, kernels: kernelsFor(tier), windows: windows{whole: tier == kernels.Portable}}
	q.job.margins = make([]byte, MaxBlocks*Width)
	q.Reset(nil)
	return q
}

// Reset prepares a query of at most [MaxLength] codes. Code 0 matches nothing.
func (q *Query) Reset(codes []byte) {
	q.length, q.job.length = len(codes), byte(len(codes))
	q.windows.reset(codes)
}

// Measure finds the words of a batch that lie within limit, which is not
// negative, and is cut to [MaxLength]: only Indel and Hamming can lie beyond
// that. It returns the rows that it had to sweep, as a measure of its cost.
func (q *Query) Measure(metric Metric, b *Batch, limit int) (work int) {
	work = q.fillMargins(metric, b, limit)
	q.found = markHits(q.tier, &q.hits, q.job.margins[:len(b.Rows)*Width])
	return work
}

func (q *Query) fillMargins(metric Metric, b *Batch, limit int) (work int) {
	j := &q.job
	rows, last := j.rows[:len(b.Rows)], uint32(0)
	for i, row := range b.Rows {
		rows[i], last = row, max(last, row)
	}
	_ = b.Data[(int(last)+b.Longest+1)*Width-1] // the kernels check no bounds
	j.rows[(len(rows)-1)|1] = rows[len(rows)-1] // an odd block pairs with itself
	j.data, j.pairs, j.columns = b.Data, (len(b.Rows)+1)/2, b.Longest
	limit = min(limit, MaxLength)
	q.ceiling = limit + 1
	band, stripes := q.kernels.levenshteinBand, q.kernels.levenshteinStripes
	switch metric {
	case OSA:
		band, stripes = q.kernels.osaBand, q.kernels.osaStripes
	case Damerau:
		band, stripes = q.kernels.damerauBand, q.kernels.damerauStripes
	case Indel:
		band, stripes = q.kernels.indelBand, q.kernels.indelStripes
	case Hamming:
		return q.measureHamming()
	}
	if gap := q.length - b.Longest; b.Uniform && !b.Suffixes && limit <= BandLimit && max(gap, -gap) <= limit {
		q.aimBand(gap, limit)
		band(j)
		return len(b.Rows) * Work(b.Longest, limit)
	}
	q.aimStripes()
	if j.anchor = 0xff; b.Suffixes {
		j.anchor = 0
	}
	stripes(j)
	return len(b.Rows) * b.Longest * (j.stripes + 1)
}

// Work is about how many rows it takes to measure a block against a query as long.
func Work(length, limit int) int {
	if limit <= BandLimit {
		return min(length, 8+2*limit) // it leaves early
	}
	return length * ((length + 7) / 8)
}

// Slowness is about how many times as long a row takes on a tier as on AVX2.
func Slowness(tier kernels.Tier) int {
	if tier == kernels.Portable {
		return 8
	}
	return 1
}

func (q *Query) measureHamming() (work int) {
	j := &q.job
	padding := j.columns - q.length
	if padding < 0 {
		clear(j.margins[:2*j.pairs*Width])
		return 0
	}
	j.data, j.columns = j.data[padding*Width:], q.length
	q.shift, j.margin, j.tables = 0, byte(q.ceiling), q.windows.from(0)
	q.kernels.hamming(j)
	return j.pairs * min(q.length, 4+q.ceiling)
}

// aimBand places the band for a query that is gap letters longer than the
// words. A path that strays k diagonals above the start must come back, so k is
// at most (limit-gap)/2; rounding up leaves a swap there the letter it looks at.
func (q *Query) aimBand(gap, limit int) {
	j, above := &q.job, (limit-gap+1)/2
	q.shift = uint8(above + gap)
	j.above, j.corner = 1<<above-1, 1<<q.shift
	j.margin = byte(limit+1-max(gap, -gap)) << q.shift
	j.tables = q.windows.from(-above)
}

func (q *Query) aimStripes() {
	j := &q.job
	q.shift, j.margin = 0, byte(q.ceiling)
	j.stripes = max(q.length-1, 0) / 8
	for stripe := range j.stripes + 1 {
		j.depths[stripe] = 1<<min(q.length-8*stripe, 8) - 1
	}
	const carryBytes = 5 * 2 * Width // five rows a column, for a pair of blocks
	j.carries = slices.Grow(j.carries[:0], j.columns*carryBytes)[:j.columns*carryBytes]
	j.tables = q.windows.from(0)
}

// Found has a bit for each block of the batch that has any [Query.Hits].
func (q *Query) Found() (blocks uint64) { return q.found }

// Hits has a bit for each lane of the batch's i-th block that is within the limit.
func (q *Query) Hits(i int) uint32 { return q.hits[i] }

func markHitsPortable(hits *[MaxBlocks]uint32, margins []byte) (blocks uint64) {
	for i := range len(margins) / Width {
		m, le := (*[Width]byte)(margins[i*Width:]), binary.LittleEndian
		a, b, c, d := le.Uint64(m[0:]), le.Uint64(m[8:]), le.Uint64(m[16:]), le.Uint64(m[24:])
		if hits[i] = 0; a|b|c|d != 0 {
			hits[i], blocks = laneBits(a)|laneBits(b)<<8|laneBits(c)<<16|laneBits(d)<<24, blocks|1<<i
		}
	}
	return blocks
}

// laneBits gathers a bit for each lane that is not 0.
func laneBits(a uint64) uint32 { return uint32(nonzero(a) >> 7 * 0x0102040810204080 >> 56) }

// Distance returns the distance in a lane of the batch's i-th block, or the
// limit plus one if it is greater.
func (q *Query) Distance(i, lane int) int {
	return q.ceiling - int(q.job.margins[i*Width+lane]>>(q.shift&7))
}

// Distances is [Query.Distance] for every lane of a block.
func (q *Query) Distances(i int, out *[Width]float64) {
	ceiling, shift := q.ceiling, q.shift&7
	for lane, margin := range (*[Width]byte)(q.job.margins[i*Width:]) {
		out[lane] = float64(ceiling - int(margin>>shift))
	}
}
