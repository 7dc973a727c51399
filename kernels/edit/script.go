package edit

import (
	"encoding/binary"
	"math/bits"
	"strconv"
)

// An Op is one kind of step in an alignment, named by its letter in a CIGAR.
type Op byte

// The steps.
const (
	Match      Op = '=' // a letter of both
	Substitute Op = 'X' // a letter of the query against another of the target
	Insert     Op = 'I' // a letter that only the query has
	Delete     Op = 'D' // a letter that only the target has
	Swap       Op = 'T' // two letters of the query that the target has the other way round
)

// A Run is one kind of step over Len letters. Each swap covers two.
type Run struct {
	Op  Op
	Len int
}

// An Alignment pairs query[QueryStart:QueryEnd] with target[TargetStart:TargetEnd].
// The query's letters outside that range hang past the target.
type Alignment struct {
	Distance               int
	QueryStart, QueryEnd   int
	TargetStart, TargetEnd int
	Runs                   []Run
}

// AppendCIGAR appends the runs to dst as SAM writes them, such as "3=1X2I".
// SAM has no swaps, so they appear as substitutions.
func (a Alignment) AppendCIGAR(dst []byte) []byte {
	for i := 0; i < len(a.Runs); i++ {
		run := a.Runs[i]
		if run.Op == Swap || i+1 < len(a.Runs) && a.Runs[i+1].Op == Swap && run.Op == Substitute {
			run.Op = Substitute
			for ; i+1 < len(a.Runs) && a.Runs[i+1].mismatches(); i++ {
				run.Len += a.Runs[i+1].Len
			}
		}
		dst = run.appendTo(dst)
	}
	return dst
}

func (r Run) mismatches() bool { return r.Op == Substitute || r.Op == Swap }

func (r Run) appendTo(dst []byte) []byte {
	n := uint32(r.Len)
	if uint(r.Len-1) >= 999 || cap(dst)-len(dst) < 4 {
		return append(strconv.AppendInt(dst, int64(r.Len), 10), byte(r.Op))
	}
	// No branch on the number of digits, which cannot be predicted.
	digits := n/100 | n/10%10<<8 | n%10<<16
	zeros := bits.TrailingZeros32(digits) / 8
	dst = binary.LittleEndian.AppendUint32(dst, (digits|'0'*0x010101|uint32(r.Op)<<24)>>(8*zeros&31))
	return dst[:len(dst)-zeros]
}

// A tracer walks a best path back from its end. An engine tells it which edit
// to take wherever the letters differ.
type tracer[C Code] struct {
	*problem[C]
	i, j int   // the cell that it has reached
	cost int   // that cell's value
	runs []Run // last first
}

func (t *tracer[C]) add(op Op, n int) {
	if last := len(t.runs) - 1; last >= 0 && t.runs[last].Op == op {
		t.runs[last].Len += n
	} else if n > 0 {
		t.runs = append(t.runs, Run{op, n})
	}
}

// nextEdit passes over matches, of which there are known to be at least n, and
// reports whether it is still inside the table.
func (t *tracer[C]) nextEdit(n int) bool {
	i, j, size := t.i-n, t.j-n, sizeOf[C]()
	var difference uint64
	if min(i, j)*size >= 8 {
		difference = load(rawBytes(t.a), i*size-8) ^ load(rawBytes(t.b), j*size-8)
	}
	if difference != 0 {
		n += bits.LeadingZeros64(difference) / 8 / size
	} else {
		n += commonSuffix(t.a[:i], t.b[:j])
	}
	t.add(Match, n)
	t.i, t.j = t.i-n, t.j-n
	return t.i > 0 && t.j > 0
}

// canSwap reports whether a swap of letters leads to the current cell.
func (t *tracer[C]) canSwap() bool {
	return t.metric == ByOSA && t.i > 1 && t.j > 1 && t.a[t.i-1] == t.b[t.j-2] && t.a[t.i-2] == t.b[t.j-1]
}

// take steps back over one edit.
func (t *tracer[C]) take(op Op) {
	rows, columns := 1, 1
	if op == Swap {
		rows, columns = 2, 2
	}
	if op == Delete {
		rows = 0
	}
	if op == Insert {
		columns = 0
	}
	t.i, t.j, t.cost = t.i-rows, t.j-columns, t.cost-1
	t.add(op, rows|columns)
}

// leave follows the table's edge to where the path starts.
func (t *tracer[C]) leave() {
	if t.i > 0 {
		t.add(Insert, t.cost)
		t.i -= t.cost
	} else {
		t.add(Delete, t.cost)
		t.j -= t.cost
	}
}
