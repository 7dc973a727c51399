// The third step drops each document with too many shingles of its own, and sends
// every other to the tasks that its rarest tokens name. Two similar documents
// meet at the first token that they share.
//
// The documents of a token that is too common for one task are dealt out over
// several, where each is a resident. A document is also a guest of all those
// tasks, if the token is early enough in it to be the first shared with a larger
// one. Boilerplate is that early only in documents that are little else.

package distributed

import (
	"cmp"
	"math/bits"
	"slices"
	"strconv"

	"github.com/fuzzy/fuzzy/internal/setsieve"
	"github.com/fuzzy/fuzzy/metrics"
)

type router struct {
	*outbox
	piece     place
	firstRow  uint64
	documents []pieceDocument
	tokens    tokenTable

	blocks []block
	set    setsieve.Sparse
	stops  []stop
}

// A block is the tokens of a document that differ only in their low six bits.
type block struct {
	first token
	mask  uint64
}

// A stop is a task that gets a document.
type stop struct {
	part int32
	role roles
}

func (r *router) take(k kind, key int64, entries *cursor) error {
	switch r.piece = place(key); k {
	case pieceFirstRow:
		r.firstRow = entries.number()
	case pieceRepeats:
		for at := r.piece; entries.more(); {
			var t token
			if at, t = entries.repeat(at); at-r.piece > mostInPiece {
				return errDamaged
			}
			r.tokens.set(int(at-r.piece), t)
		}
	default:
		for entries.more() {
			r.documents = append(r.documents, entries.pieceDocument())
		}
	}
	return nil
}

func (r *router) endKey() error {
	slices.SortFunc(r.documents, func(a, b pieceDocument) int { return cmp.Compare(a.number, b.number) })
	copied := make([]bool, len(r.documents))
	for i := range r.documents {
		d := &r.documents[i]
		if d.original > i {
			return errDamaged
		}
		if d.isCopy() && d.row >= r.job.firstInput {
			copied[d.original] = true
			r.sendToPrint(copyLinks, link{r.named(&r.documents[d.original]), r.named(d), 1})
		}
	}
	for i := range r.documents {
		if d := &r.documents[i]; !d.isCopy() {
			if err := r.route(d, copied[i]); err != nil {
				return err
			}
		}
	}
	r.documents = nil
	r.tokens.clear()
	return nil
}

func (r *router) end() error { return nil }

func (r *router) named(d *pieceDocument) document {
	if len(d.id) == 0 {
		d.id = strconv.AppendUint([]byte(r.job.Files[r.job.file(r.piece)].Name+":"), r.firstRow+uint64(d.number)+1, 10)
	}
	return d.document
}

// gather sets r.set to the tokens of d, and returns how many an earlier document has.
func (r *router) gather(d *pieceDocument) (inherited int, err error) {
	size, repeated, own := 0, 0, r.piece+place(d.known)
	blocks, runs := r.blocks[:0], cursor{rest: d.runs}
	for runs.more() {
		first, length := runs.upTo(mostInPiece), runs.upTo(mostInPiece)
		size += length
		for tokens := range r.tokens.between(first, first+length) {
			for _, t := range tokens {
				if t == 0 {
					continue
				}
				if repeated++; t.first() < own {
					inherited++
				}
				if len(blocks) == 0 || blocks[len(blocks)-1].first != t&^63 {
					blocks = append(blocks, block{first: t &^ 63})
				}
				blocks[len(blocks)-1].mask |= 1 << (t & 63)
			}
		}
	}
	if r.blocks = blocks; runs.damaged {
		return 0, errDamaged
	}
	r.set = setsieve.Sparse{Size: size, Blocks: r.set.Blocks[:0], Masks: r.set.Masks[:0]}
	if !r.suffices(repeated) {
		return inherited, nil
	}
	slices.SortFunc(blocks, func(a, b block) int { return cmp.Compare(a.first, b.first) })
	for i, b := range blocks {
		if i == 0 || b.first != blocks[i-1].first {
			r.set.Blocks, r.set.Masks = append(r.set.Blocks, uint64(b.first>>6)), append(r.set.Masks, 0)
		}
		r.set.Masks[len(r.set.Masks)-1] |= b.mask
	}
	return inherited, nil
}

// suffices reports whether so many of the set's members could make a pair.
func (r *router) suffices(members int) bool {
	return metrics.Jaccard.FromCounts(members, members, r.set.Size) >= r.job.Threshold
}

// togetherBits says how many neighbouring places lead to one task: enough that a
// passage mostly does, and a near-copy is sent once.
const togetherBits = 12

func (r *router) route(d *pieceDocument, copied bool) error {
	inherited, err := r.gather(d)
	if err != nil || len(r.set.Blocks) == 0 {
		return err
	}
	// Earlier documents can be met only where inherited tokens lead.
	const nowhere, several = -1, -2
	earlierAt, own, parts := int32(nowhere), r.piece+place(d.known), r.job.Parts
	r.stops = r.stops[:0]
	var hosts [2]int // the tasks of which it was last made a guest
	for i, early := range r.set.Prefix(r.job.Threshold) {
		t := token(r.set.Blocks[i]<<6) + token(bits.TrailingZeros64(r.set.Masks[i]))
		first, tasks := deal(uint64(t.first()>>togetherBits), parts), min(max(t.documents()/r.job.Crowd, 1), parts)
		home := int32((first + deal(uint64(d.row), tasks)) % parts)
		r.stops = append(r.stops, stop{home, 0})
		if early && tasks > 1 && hosts != [2]int{first, tasks} {
			hosts = [2]int{first, tasks}
			for task := range tasks {
				r.stops = append(r.stops, stop{int32((first + task) % parts), guest})
			}
		}
		switch {
		case t.first() >= own || !r.suffices(inherited):
		case tasks == 1 && (earlierAt == nowhere || earlierAt == home):
			earlierAt = home
		default:
			earlierAt = several
		}
	}
	slices.SortFunc(r.stops, func(a, b stop) int { return cmp.Or(cmp.Compare(a.part, b.part), cmp.Compare(a.role, b.role)) })
	r.stops = slices.CompactFunc(r.stops, func(a, b stop) bool { return a.part == b.part })
	for _, s := range r.stops {
		c := candidate{document: r.named(d), roles: s.role, set: r.set}
		c.roles.set(hasCopies, copied)
		c.roles.set(travelled, len(r.stops) > 1)
		c.roles.set(meetsAllEarlier, r.job.greedy() && (earlierAt == nowhere || earlierAt == s.part))
		r.send(envelope{candidates, s.part, c.key()}, r.entry().candidate(c))
	}
	return nil
}

// deal scatters values evenly over n hands.
func deal(value uint64, n int) int {
	const golden = 0x9E3779B97F4A7C15
	value *= golden
	hand, _ := bits.Mul64((value^value>>32)*golden, uint64(n))
	return int(hand)
}
