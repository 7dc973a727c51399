package lanes

import (
	"slices"

	"github.com/fuzzy/fuzzy/kernels"
)

// Counts hold a small number for each word of some [Planes].
type Counts [PlaneWidth]byte

const (
	// stateRows lie between the parts of a state: enough for any word, and
	// such that the parts fall in different sets of the cache.
	stateRows  = 275
	stateParts = 5
)

// A Sweeper measures queries of at most [MaxLength] letters against [Planes].
// It belongs to one goroutine.
type Sweeper struct {
	job                job
	kernels            *kernelSet
	state, extra, edge []byte
}

// NewSweeper returns a sweeper that runs on a tier from [kernels.Supported].
func NewSweeper(tier kernels.Tier) *Sweeper {
	return &Sweeper{job: job{pairs: 1}, kernels: kernelsFor(tier)}
}

// rows returns so many rows of a buffer, which grows if it must.
func rows(buffer *[]byte, n int) []byte {
	*buffer = slices.Grow((*buffer)[:0], n*rowSize)[:n*rowSize]
	return *buffer
}

// setAll fills a plane of at least [Width] bytes.
func setAll(plane []byte, value byte) {
	for at := 0; at < Width; at += 8 {
		storeEight((*[8]byte)(plane[at:]), splat(value))
	}
	for done := Width; done < len(plane); done *= 2 {
		copy(plane[done:], plane[:done])
	}
}

// sweep runs a kernel for some letters, over the columns from first up to end.
// The caller has given the job the rest, with room for those columns.
func (s *Sweeper) sweep(kernel func(*job), p *Planes, first, end int, letters ...rune) {
	j := &s.job
	for i, letter := range letters {
		j.digits[2*i], j.digits[2*i+1] = p.planesOf(letter, first, end)
	}
	j.columns = end - first
	kernel(j)
}

// tally adds to out in how many rows each word's bit is set in both a and b.
func (s *Sweeper) tally(out *Counts, a, b []byte) {
	j := &s.job
	j.digits[0], j.digits[1], j.state, j.columns = a, b[:len(a)], out[:], len(a)/rowSize
	s.kernels.tally(j)
}

// A band is the diagonals of the table that matter, by how far they lie from
// the main one. Leaving out the others can only raise a distance.
type band struct{ left, right, columns int }

// bandFor returns the band of the alignments with at most limit insertions and
// deletions.
func bandFor(p *Planes, query, limit int) band {
	limit = min(limit, 2*MaxLength)
	return band{max(limit+query-p.shortest, 0) / 2, max(limit+p.columns-query, 0) / 2, p.columns}
}

// span returns the columns that some rows of the table have in the band.
func (b band) span(row, rows int) (first, end int) {
	end = min(row+rows+b.right, b.columns)
	return min(max(row-b.left, 0), end), end
}

// Saved finds by how much each word's distance from the query falls short of
// the sum of their lengths, modulo 256. The metric is Levenshtein, OSA or
// Damerau. A distance beyond limit may come out greater, and means nothing if
// the lengths alone differ by more.
func (s *Sweeper) Saved(out *Counts, metric Metric, p *Planes, query []rune, limit int) {
	single, parts := s.kernels.levenshteinRow, 2
	switch metric {
	case OSA:
		single, parts = s.kernels.osaRow, 3
	case Damerau:
		single, parts = s.kernels.damerauRow, stateParts
	}
	// Substitutions alone would do with the longer length.
	b := bandFor(p, len(query), limit)
	b.left = min(b.left, max(2*len(query)-p.shortest, len(query))/2)
	b.right = min(b.right, max(2*p.columns-len(query), p.columns)/2)
	if metric != Levenshtein {
		b.left, b.right = b.left+1, b.right+1 // for swaps to look at
	}
	state := rows(&s.state, parts*stateRows)
	part := func(i int) []byte { return state[i*stateRows*rowSize:][:p.columns*rowSize] }
	for i := range parts {
		clear(part(i))
	}
	for row := 0; row < len(query); {
		kernel, letters := single, query[row:row+1]
		if metric == Levenshtein && row+2 <= len(query) {
			kernel, letters = s.kernels.levenshteinTwoRows, query[row:row+2]
		}
		first, end := b.span(row, len(letters))
		s.job.state = state[first*rowSize:]
		s.sweep(kernel, p, first, end, letters...)
		row += len(letters)
	}
	*out = Counts{}
	s.tally(out, part(0), p.present())
	s.tally(out, part(1), p.present())
}

// Prefix counts the letters that each word and the query start with alike.
func (s *Sweeper) Prefix(out *Counts, p *Planes, query []rune) {
	*out = Counts{}
	alike := rows(&s.edge, 1)
	setAll(alike, 0xff)
	for column, letter := range query[:min(len(query), p.columns)] {
		low, high := p.planesOf(letter, column, column+1)
		for at := 0; at < rowSize; at += 8 {
			to := (*[8]byte)(alike[at:])
			storeEight(to, loadEight(to)&loadEight((*[8]byte)(low[at:]))&loadEight((*[8]byte)(high[at:])))
		}
		s.tally(out, alike, alike)
	}
}

// Common finds the length of each word's longest common subsequence with the
// query. It may come out less where their indel distance is beyond limit.
func (s *Sweeper) Common(out *Counts, p *Planes, query []rune, limit int) {
	byColumn, _ := s.common(p, query, 0, bandFor(p, len(query), limit))
	*out = Counts{}
	s.tally(out, byColumn, byColumn)
}

// common compares the query with the band's columns, which begin at start. It
// returns which columns, and which query letters, made the longest common
// subsequence with all of the other longer.
func (s *Sweeper) common(p *Planes, query []rune, start int, b band) (byColumn, byLetter []byte) {
	byColumn, byLetter = rows(&s.state, b.columns), rows(&s.edge, len(query)+3)
	clear(byColumn)
	for row := 0; row < len(query); row += 4 {
		letters := [4]rune{noLetter, noLetter, noLetter, noLetter}
		copy(letters[:], query[row:])
		first, end := b.span(row, 4)
		s.job.state, s.job.edge = byColumn[first*rowSize:], byLetter[row*rowSize:]
		s.sweep(s.kernels.commonFourRows, p, start+first, start+end, letters[:]...)
	}
	return byColumn, byLetter
}

// commonBackwards is common from the ends of the query and of as many columns.
func (s *Sweeper) commonBackwards(p *Planes, query []rune, start int) (byColumn, byLetter []byte) {
	byColumn, byLetter = rows(&s.state, len(query)), rows(&s.edge, len(query))
	clear(byColumn)
	for row, letter := range slices.Backward(query) {
		s.job.state, s.job.edge = byColumn, byLetter[row*rowSize:]
		s.sweep(s.kernels.commonRowBackwards, p, start, start+len(query), letter)
	}
	return byColumn, byLetter
}

// Windows slides the shorter of the query and the words of the given length
// along the longer, and each along the other if they are equally long. It calls
// visit for each window, be it whole or cut short by an end, with its width and
// the longest common subsequences of the window and the shorter string.
// Neither length is 0.
func (s *Sweeper) Windows(common *Counts, p *Planes, query []rune, length int, visit func(width int)) {
	short, gap := min(len(query), length), max(len(query)-length, length-len(query))
	compare := func(start int, backwards bool) (byColumn, byLetter []byte) {
		letters := query
		if len(query) > short {
			letters, start = query[start:start+short], 0
		}
		if backwards {
			return s.commonBackwards(p, letters, start)
		}
		return s.common(p, letters, start, band{short, short, short})
	}
	widen := func(grows []byte, backwards bool) {
		*common = Counts{}
		for i := range short {
			row := grows[i*rowSize:][:rowSize]
			if backwards {
				row = grows[(short-1-i)*rowSize:][:rowSize]
			}
			s.tally(common, row, row)
			visit(i + 1)
		}
	}
	for end, start := range [2]int{0, gap} {
		byColumn, byLetter := compare(start, end == 1)
		if length >= len(query) {
			widen(byColumn, end == 1)
		}
		if length <= len(query) {
			widen(byLetter, end == 1)
		}
	}
	for start := 1; start < gap; start++ {
		byColumn, _ := compare(start, false)
		*common = Counts{}
		s.tally(common, byColumn, byColumn)
		visit(short)
	}
}

// jaroReach returns how far apart paired letters may lie. Letters d apart may
// pair if either string has 2d+2 letters, or d is 0.
func jaroReach(p *Planes, query []rune) int { return max(max(len(query), p.columns)/2-1, 0) }

// JaroPairs pairs the query's letters with those of each word as Jaro's score
// does, and counts the query's letters that found no partner.
func (s *Sweeper) JaroPairs(unpaired *Counts, p *Planes, query []rune) {
	reach := jaroReach(p, query)
	near := rows(&s.extra, 2*reach+1)
	setAll(near, 0xff)
	for d := max(len(query)/2, 1); d <= reach; d++ {
		longEnough := p.present()[(2*d+1)*rowSize:][:rowSize]
		copy(near[(reach-d)*rowSize:], longEnough)
		copy(near[(reach+d)*rowSize:], longEnough)
	}
	clear(rows(&s.state, p.columns))
	s.jaroPass(s.kernels.pairRow, unpaired, p, query)
}

// JaroOrder counts the pairs that are in order. It must directly follow
// [Sweeper.JaroPairs] of the same planes and query.
func (s *Sweeper) JaroOrder(inOrder *Counts, p *Planes, query []rune) {
	// The k-th paired letters of the two lie within reach too.
	s.jaroPass(s.kernels.orderRow, inOrder, p, query)
}

func (s *Sweeper) jaroPass(kernel func(*job), out *Counts, p *Planes, query []rune) {
	j, reach, edges := &s.job, jaroReach(p, query), rows(&s.edge, len(query))
	for i, letter := range query {
		first, end := band{reach, reach, p.columns}.span(i, 1)
		j.state, j.extra, j.edge = s.state[first*rowSize:], s.extra[max(first-i+reach, 0)*rowSize:], edges[i*rowSize:]
		s.sweep(kernel, p, first, end, letter)
	}
	*out = Counts{}
	s.tally(out, edges, edges)
}

// Gains say what an alignment earns for putting a letter of a word against a
// letter of the query. Gaps earn nothing.
type Gains struct {
	Equal, Other byte
	// Except lists, by the query's letter, the other letters that earn something else.
	Except map[rune][]Exception
}

// An Exception is a letter and what it earns.
type Exception struct {
	Letter rune
	Gain   byte
}

// Gain finds the most that an alignment of the query with each word earns.
func (s *Sweeper) Gain(out *[PlaneWidth]uint16, p *Planes, query []rune, g *Gains) {
	j := &s.job
	byColumn, usual := rows(&s.state, 8*p.columns), rows(&s.extra, 8*p.columns)
	clear(byColumn)
	// Past the end of a word, nothing is earned.
	clear(usual)
	j.digits[0], j.digits[1], j.state, j.columns, j.gain = p.present(), p.present(), usual, p.columns, g.Other
	s.kernels.addGain(j)
	adjust := func(exceptions []Exception, sign byte) {
		for _, e := range exceptions {
			j.state, j.gain = usual, sign*(e.Gain-g.Other)
			s.sweep(s.kernels.addGain, p, 0, p.columns, e.Letter)
		}
	}
	for _, letter := range query {
		exceptions := g.Except[letter]
		adjust(exceptions, 1)
		j.state, j.extra, j.gain = byColumn, usual, g.Equal-g.Other
		s.sweep(s.kernels.gainRow, p, 0, p.columns, letter)
		adjust(exceptions, 0xff)
	}
	const evenBytes = 0x00ff00ff00ff00ff
	for lane := 0; lane < PlaneWidth; lane += 8 {
		var even, odd uint64
		for at := lane; at < len(byColumn); at += PlaneWidth {
			eight := loadEight((*[8]byte)(byColumn[at:]))
			even, odd = even+eight&evenBytes, odd+eight>>8&evenBytes
		}
		for i := range 4 {
			out[lane+2*i], out[lane+2*i+1] = uint16(even>>(16*i)), uint16(odd>>(16*i))
		}
	}
}
