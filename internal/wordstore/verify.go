package wordstore

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"

	"github.com/fuzzy/fuzzy/kernels/lanes"
	"github.com/fuzzy/fuzzy/kernels/prefetch"
	"github.com/fuzzy/fuzzy/search"
)

// blocksOf returns the first block that a span touches, and the one after its last.
func blocksOf(span search.Span) (first, end int32) {
	if span.Start >= span.End {
		return 0, 0
	}
	return int32(uint32(span.Start) / lanes.Width), int32(uint32(span.End-1)/lanes.Width) + 1
}

// taskIn returns the lanes of a block that lie in span.
func taskIn(span search.Span, block int32) task {
	start := block * lanes.Width
	before, after := max(span.Start-start, 0), lanes.Width-min(span.End-start, lanes.Width)
	return task{block, ^uint32(0) << (before & 31) & (^uint32(0) >> (after & 31))}
}

// VerifyAlike measures spans, each of which lies in blocks of one length.
func (p *Probe) VerifyAlike(spans []search.Span) {
	l := p.layout
	if l.guard.Active() {
		for _, span := range spans {
			search.Touch(l.guard, l.blocks[span.Start/lanes.Width:][:1])
		}
	}
	// Each step is taken for all spans before the next, so that cache misses overlap.
	p.firsts = slices.Grow(p.firsts[:0], len(spans))[:len(spans)]
	firsts := p.firsts
	for i, span := range spans {
		firsts[i] = l.blocks[uint32(span.Start)/lanes.Width]
	}
	for _, first := range firsts {
		prefetch.Slice(l.data[int(first.row)*lanes.Width:][:min(first.rows(), 12)*lanes.Width])
	}
	few := 0 // words that cost less one by one than their block does
	if p.Limit() > lanes.BandLimit {
		few = min(len(p.codes), 64) / 8
	}
	for i, span := range spans {
		if span.Len() < few && !l.guard.Active() {
			for b, end := blocksOf(span); b < end; b++ {
				p.spend(p.measureSingly(taskIn(span, b)))
			}
			continue
		}
		if firsts[i].shape != p.shape {
			p.flush()
			p.shape = firsts[i].shape
		}
		p.addRun(span, firsts[i].row)
	}
	p.flush()
	p.offer()
}

// addRun adds a span that is not empty, whose blocks have the batch's shape and
// start at row.
func (p *Probe) addRun(span search.Span, row uint32) {
	b, last := uint32(span.Start)/lanes.Width, uint32(span.End-1)/lanes.Width
	rows, mask, at := p.shape.rows(), ^uint32(0)<<(uint32(span.Start)%lanes.Width), uint(p.queued)
	for ; b <= last; b++ {
		if at == lanes.MaxBlocks {
			p.queued = lanes.MaxBlocks
			p.flush()
			at = 0
		}
		p.tasks[at%lanes.MaxBlocks], p.rows[at%lanes.MaxBlocks] = task{int32(b), mask}, row
		at, row, mask = at+1, row+rows, ^uint32(0)
	}
	p.queued = int(at)
	p.tasks[(at-1)%lanes.MaxBlocks].lanes &= ^uint32(0) >> (uint32(-span.End) % lanes.Width)
	if p.shape.fitsLanes() {
		p.spend(span.Len())
	}
}

// Scan measures a span whose words are in order of length. It goes outwards
// from the query's own length, where the nearest words are, and stops where
// length alone puts them beyond the limit.
func (p *Probe) Scan(span search.Span) {
	blocks, length := p.layout.blocks, len(p.codes)
	first, end := blocksOf(span)
	search.Touch(p.layout.guard, blocks[first:end])
	// find returns the first block from lo up to hi that passes a test.
	find := func(lo, hi int32, test func(shape) bool) int32 {
		return lo + int32(sort.Search(int(hi-lo), func(i int) bool { return test(blocks[int(lo)+i].shape) }))
	}
	up := find(first, end, func(s shape) bool { return int(s.longest) >= min(length, endless) })
	// A search for the nearest few starts with small batches, whose words bring
	// the limit down for the rest.
	step := end
	if p.collector != nil && p.collector.Count() > 0 {
		step = 2
	}
	for down := up; first < down || up < end; {
		lo, hi := up, down
		if down == first || up < end && blocks[up].gap(length) <= blocks[down-1].gap(length) {
			hi = find(up, end, func(s shape) bool { return s != blocks[lo].shape })
			up = hi
		} else {
			lo = find(first, down, func(s shape) bool { return s == blocks[hi-1].shape })
			down = lo
		}
		if blocks[lo].gap(length) > p.Limit() {
			break
		}
		p.shape = blocks[lo].shape
		for b := lo; b < hi; b, step = b+step, min(3*step, end) {
			p.addRun(search.Span{Start: max(span.Start, b*lanes.Width), End: min(span.End, min(b+step, hi)*lanes.Width)}, blocks[b].row)
			p.flush()
		}
	}
	p.offer()
}

// queue adds a span of any words, which are measured by finish at the latest.
func (p *Probe) queue(span search.Span) {
	limit := p.Limit()
	b, end := blocksOf(span)
	search.Touch(p.layout.guard, p.layout.blocks[b:end])
	for ; b < end; b++ {
		switch s := p.layout.blocks[b].shape; {
		case s.gap(len(p.codes)) > limit:
		case s.shortest == s.longest:
			p.add(taskIn(span, b))
		default:
			if p.mixed = append(p.mixed, taskIn(span, b)); len(p.mixed) == lanes.MaxBlocks {
				p.finish()
			}
		}
	}
}

func (p *Probe) finish() {
	blocks := p.layout.blocks
	// The kernels take two blocks of one size in the time of one.
	slices.SortFunc(p.mixed, func(a, b task) int { return cmp.Compare(blocks[a.block].longest, blocks[b.block].longest) })
	for _, t := range p.mixed {
		p.add(t)
	}
	p.mixed = p.mixed[:0]
	p.flush()
	p.offer()
}

// add adds a task to the batch, or to a new one if its block does not fit.
func (p *Probe) add(t task) {
	b := p.layout.blocks[t.block]
	if b.longest != p.shape.longest || p.queued%lanes.MaxBlocks == 0 {
		p.flush()
		p.shape = b.shape
	}
	p.shape.shortest = min(p.shape.shortest, b.shortest)
	p.tasks[p.queued], p.rows[p.queued] = t, b.row
	p.queued++
	if b.fitsLanes() {
		p.spend(t.count())
	}
}

// flush measures the batch and empties it.
func (p *Probe) flush() {
	tasks := p.tasks[:p.queued]
	if p.queued = 0; len(tasks) == 0 {
		return
	}
	if p.layout.guard.Active() {
		p.layout.touch(tasks)
	}
	switch limit := p.Limit(); {
	case p.shape.gap(len(p.codes)) > limit:
	case p.fitsLanes(limit):
		p.measureLanes(tasks, limit)
	default:
		for _, t := range tasks {
			if measured := p.measureSingly(t); !p.shape.fitsLanes() {
				p.spend(measured) // the others were counted as they were added
			}
		}
	}
}

// fitsLanes reports whether the batch, the query and every distance up to limit do.
func (p *Probe) fitsLanes(limit int) bool {
	if p.metric == lanes.Indel && min(limit, int(p.shape.longest)+len(p.codes)) > lanes.MaxLength {
		return false
	}
	return p.shape.fitsLanes() && len(p.codes) <= lanes.MaxLength
}

func (p *Probe) spend(evaluations int) {
	if p.collector != nil {
		p.collector.Spend(evaluations)
	}
}

func (p *Probe) measureLanes(tasks []task, limit int) {
	if !p.lanesReady {
		p.lanes.Reset(p.codes)
		p.lanesReady = true
	}
	p.batch.Rows = p.rows[:len(tasks)]
	p.batch.Longest, p.batch.Uniform = int(p.shape.longest), p.shape.shortest == p.shape.longest
	p.Work += p.lanes.Measure(p.metric, &p.batch, limit)
	for found := p.lanes.Found(); found != 0; found &= found - 1 {
		i := bits.TrailingZeros64(found)
		t := tasks[i]
		switch hits := p.lanes.Hits(i) & t.lanes; {
		case hits == 0:
		case !p.exact:
			p.measureSingly(task{t.block, p.withChance(i, task{t.block, hits})})
		case p.collector == nil && hits == 1<<lanes.Width-1:
			p.lanes.Distances(i, (*[lanes.Width]float64)(p.out[t.block*lanes.Width-p.outStart:]))
		case p.collector == nil:
			for ; hits != 0; hits &= hits - 1 {
				lane := bits.TrailingZeros32(hits)
				p.out[int(t.block*lanes.Width-p.outStart)+lane] = float64(p.lanes.Distance(i, lane))
			}
		default:
			p.note(i, t.block*lanes.Width, hits)
		}
	}
	// Only a limit that shrinks needs them at once.
	if len(p.hits) > 0 && (p.collector.Count() > 0 || len(p.hits) > 256) {
		p.offer()
	}
}

// withChance returns the lanes of a task, the batch's i-th, that would not lose
// a tie even at the distance that the lanes found.
func (p *Probe) withChance(i int, t task) uint32 {
	if p.collector == nil || p.collector.Count() == 0 {
		return t.lanes
	}
	for rest := t.lanes; rest != 0; rest &= rest - 1 {
		lane := bits.TrailingZeros32(rest)
		word := p.layout.word(t.block*lanes.Width + int32(lane))
		if word == Vacant || p.distanceOf(p.lanes.Distance(i, lane)) > p.collector.LimitFor(word) {
			t.lanes &^= 1 << lane
		}
	}
	return t.lanes
}

// note keeps the hits of the batch's i-th block for offer.
func (p *Probe) note(i int, firstSlot int32, hits uint32) {
	noted := p.hits
	for ; hits != 0; hits &= hits - 1 {
		lane := bits.TrailingZeros32(hits)
		noted = append(noted, hit{firstSlot + int32(lane), int32(p.lanes.Distance(i, lane))})
	}
	p.hits = noted
}

// offer passes on the hits. Taken together, their words' cache misses overlap.
func (p *Probe) offer() {
	hits, c := p.hits, p.collector
	if order := p.layout.order; len(order) > 0 {
		for i := range hits {
			hits[i].slot = order[hits[i].slot]
		}
	}
	for _, h := range hits {
		if h.slot != Vacant {
			c.Offer(h.slot, p.distanceOf(int(h.distance)))
		}
	}
	p.hits = hits[:0]
}

// SingleWork is about what measuring one word alone costs, in rows of a block.
func SingleWork(length int) int { return 20 + length/8 }

// measureSingly returns the number of words that it measured.
func (p *Probe) measureSingly(t task) (evaluations int) {
	for rest := t.lanes; rest != 0; rest &= rest - 1 {
		slot := t.block*lanes.Width + int32(bits.TrailingZeros32(rest))
		word := p.layout.word(slot)
		if p.collector == nil {
			p.out[slot-p.outStart] = p.Distance(word, Unlimited)
		} else if word != Vacant && p.collector.Admits(word) {
			limit := float64(p.Limit())
			if distance := p.Distance(word, limit); distance <= limit {
				p.collector.Offer(word, p.distanceOf(int(distance)))
			}
			evaluations++
		}
	}
	p.Work += evaluations * SingleWork(len(p.codes))
	return evaluations
}
