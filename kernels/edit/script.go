package edit

import (
	"encoding/binary"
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
			for run.Op = Substitute; i+1 < len(a.Runs) && (a.Runs[i+1].Op == Swap || a.Runs[i+1].Op == Substitute); i++ {
				run.Len += a.Runs[i+1].Len
			}
		}
		if run.Len == 1 {
			dst = append(dst, '1', byte(run.Op))
			continue
		}
		if uint(run.Len-1) >= 999 || cap(dst)-len(dst) < 4 {
			dst = append(strconv.AppendInt(dst, int64(run.Len), 10), byte(run.Op))
			continue
		}
		// No branch on the number of digits, which cannot be predicted.
		n := uint32(run.Len)
		hundreds, tens := n*41>>12, n*205>>11
		digits := hundreds | (tens-10*hundreds)<<8 | (n-10*tens)<<16
		zeros := ((n-100)>>31 + (n-10)>>31) & 3
		binary.LittleEndian.PutUint32(dst[len(dst):len(dst)+4], (digits|'0'*0x010101|uint32(run.Op)<<24)>>(8*zeros))
		dst = dst[:len(dst)+4-int(zeros)]
	}
	return dst
}

// A tracer walks a best path back from its end. An engine tells it which edit
// to take wherever the letters differ.
type tracer[C Code] struct {
	*problem[C]
	i, j  int   // the cell that it has reached
	cost  int   // that cell's value
	runs  []Run // filled from the end, where the last is no step
	first int   // of the runs so far
}

// prepend puts a step over n letters before the run at first, and returns the new first.
func prepend(runs []Run, first int, op Op, n int) int {
	if runs[first].Op == op {
		runs[first].Len += n
		return first
	}
	runs[first-1] = Run{op, n}
	return first - 1
}

// add records a step over n letters, which may be none.
func (t *tracer[C]) add(op Op, n int) {
	if n > 0 {
		t.first = prepend(t.runs, t.first, op, n)
	}
}

// nextEdit passes over matches, and reports whether it is still inside the table.
func (t *tracer[C]) nextEdit() bool {
	n := commonSuffix(t.a[:t.i], t.b[:t.j])
	t.i, t.j = t.i-n, t.j-n
	t.add(Match, n)
	return t.i > 0 && t.j > 0
}

// canSwap reports whether a swap of letters leads to a cell.
func (p *problem[C]) canSwap(i, j int) bool {
	return p.metric == ByOSA && i > 1 && j > 1 && p.a[i-1] == p.b[j-2] && p.a[i-2] == p.b[j-1]
}

// take steps back over one edit.
func (t *tracer[C]) take(op Op) {
	rows, columns := op.size()
	t.i, t.j, t.cost = t.i-rows, t.j-columns, t.cost-1
	t.add(op, rows|columns)
}

// size returns the letters of the query and of the target that one edit covers.
func (op Op) size() (rows, columns int) {
	// Two bits for each edit, placed by the low bits of its letter.
	const one, two = 1 << (Substitute % 32 * 2), 2 << (Swap % 32 * 2)
	const rowCounts, columnCounts uint64 = one | two | 1<<(Insert%32*2), one | two | 1<<(Delete%32*2)
	return int(rowCounts >> (op % 32 * 2) & 3), int(columnCounts >> (op % 32 * 2) & 3)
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
