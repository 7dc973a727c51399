// Package distributed deduplicates documents in steps, each of which sees only a
// part of the corpus. A step reads messages and writes messages. Between steps,
// an engine such as Spark moves each message to the part that it names, and sorts
// each part by key. The answers are those of package dedup on one machine.
//
//	step     is given                       and sends
//	shingle  rows of JSON                   the shingles of each piece of a file, with their counts
//	count    one share of all shingles      how common the repeated ones are
//	route    a piece, with those counts     each document to where its rarest shingles lead
//	join     documents that may be alike    links between those that are
//	settle   the links still in doubt       those that come from a kept document
//	print    the links to each document     rows
//
// What a step sends to each part depends only on what it was given, and not on
// the order of equal keys, so the engine may repeat any task.
//
// Vernica, Carey and Li, "Efficient parallel set-similarity joins using
// MapReduce", 2010.
package distributed

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/fuzzy/fuzzy/dedup"
	"github.com/fuzzy/fuzzy/internal/setsieve"
)

// Protocol changes with the form of a job, of a batch or of a key, all of which
// the engine's driver knows too.
const Protocol = 1

// A Job is what every task is told, as a line of JSON before its messages.
type Job struct {
	Protocol int
	Files    []File
	// Field, ID, Threshold and Shingle are the flags of those names, or zero.
	Field, ID string
	Threshold float64
	Shingle   int
	// Pairs asks for every similar pair, rather than for the duplicates.
	Pairs bool
	// Parts is the number of tasks in each step after the first.
	Parts int
	// PartBytes is the length of a split, and about the most text that a task holds.
	PartBytes int64
	// Splits is how many the files have in all.
	Splits uint64
	// Crowd, if not 0, replaces defaultCrowd.
	Crowd int

	firstInput place // after the reference
}

// A File is an input. The engine cuts it into splits, and numbers those of all
// files in one sequence. The files of the reference come first.
type File struct {
	Name       string
	Bytes      int64
	FirstSplit uint64
	Reference  bool
}

// A place is a split's number and, in the low bits, an offset in it. Places order
// both the rows of the corpus and, separately, its shingles as they are first met.
type place uint64

const (
	offsetBits = 36
	placeBits  = 58
	mostSplits = 1 << (placeBits - offsetBits)
)

func (p place) split() uint64  { return uint64(p >> offsetBits) }
func (p place) offset() uint64 { return uint64(p) & (1<<offsetBits - 1) }

// defaultCrowd is about the most documents that one shingle brings to one task.
const defaultCrowd = 1 << 14

func (j *Job) prepare() error {
	j.Field, j.Crowd = cmp.Or(j.Field, "text"), cmp.Or(j.Crowd, defaultCrowd)
	j.Threshold = cmp.Or(j.Threshold, dedup.DefaultThreshold)
	switch {
	case j.Protocol != Protocol:
		return errors.New("the driver and this program are of different releases")
	case j.Splits > mostSplits:
		return fmt.Errorf("the files make %d splits, and the limit is %d; join small files, or use larger parts", j.Splits, mostSplits)
	case len(j.Files) == 0 || j.Files[0].FirstSplit != 0 || j.Splits < 1 || j.Parts < 1 || j.Parts > mostSplits || j.PartBytes < 1 || j.Crowd < 1:
		return errors.New("the job has no files or no parts")
	}
	if input := slices.IndexFunc(j.Files, func(f File) bool { return !f.Reference }); input > 0 {
		j.firstInput = place(j.Files[input].FirstSplit << offsetBits)
	}
	return setsieve.CheckThreshold(j.Threshold)
}

// pieceLength makes a split of plain text one piece, though its last line runs past its end.
func (j *Job) pieceLength() int64 { return j.PartBytes + j.PartBytes/4 }

// file returns the number of the file that has p.
func (j *Job) file(p place) int {
	return sort.Search(len(j.Files), func(i int) bool { return j.Files[i].FirstSplit > p.split() }) - 1
}

func (j *Job) hasReference() bool { return j.firstInput > 0 }

// greedy reports whether one document's fate can depend on another's.
func (j *Job) greedy() bool { return !j.Pairs && !j.hasReference() }

// partOfPiece deals pieces out in turn. A piece is known by its first shingle's place.
func (j *Job) partOfPiece(piece place) int32 {
	return int32((piece.split() + piece.offset()/uint64(j.PartBytes/8+1)) % uint64(j.Parts))
}

// partOfRow rises with the row, so the parts of the output are in order.
func (j *Job) partOfRow(row place) int32 { return int32(row.split() * uint64(j.Parts) / j.Splits) }
