// Package bitcount compares packed bits by population count.
package bitcount

import (
	"math/bits"

	"github.com/fuzzy/fuzzy/kernels"
)

// Distance counts the bits in which a and b differ. The shorter one is taken
// to go on with zeros.
func Distance(a, b []uint64) int {
	if len(a) > len(b) {
		a, b = b, a
	}
	distance := 0
	for i, word := range a {
		distance += bits.OnesCount64(word ^ b[i])
	}
	for _, word := range b[len(a):] {
		distance += bits.OnesCount64(word)
	}
	return distance
}

const (
	blockWords  = 16      // compared in one step of the vector loop
	longestCall = 1 << 16 // words, since assembly cannot be preempted
)

// Next returns the first code, from number from on, that lies within limit of
// query, and its distance. The codes lie end to end, each as long as query,
// which is not empty. If there is none, it returns the number of codes.
func Next(codes, query []uint64, from, limit int) (code, distance int) {
	return next(kernels.Active(), codes, query, from, limit)
}

func next(tier kernels.Tier, codes, query []uint64, from, limit int) (code, distance int) {
	width := len(query)
	code = from
	for at := from * width; at < len(codes); {
		// Matches come in runs, so a block is measured plainly before any is skipped.
		for end := min(at+blockWords, len(codes)); at < end; at, code = at+width, code+1 {
			if distance = Distance(codes[at:at+width], query); distance <= limit {
				return code, distance
			}
		}
		if tier >= kernels.AVX2 && len(codes)-at >= blockWords {
			skipped := skipFar(codes[at:min(at+longestCall, len(codes))], query, limit)
			at, code = at+skipped*width, code+skipped
		}
	}
	return code, 0
}

// A Bucket is a range of checks, and what to compare them with.
type Bucket = struct {
	Start, End uint32
	Check      uint32
	Limit      int32
}

// Padding is how many checks must follow the end of the last bucket.
const Padding = 24

// Sift appends to passed the place in checks of each one that lies in a bucket
// and differs from that bucket's Check in at most Limit bits.
func Sift(passed, checks []uint32, buckets []Bucket) []uint32 {
	return sift(kernels.Active(), passed, checks, buckets)
}

func sift(tier kernels.Tier, passed, checks []uint32, buckets []Bucket) []uint32 {
	if tier >= kernels.AVX2 {
		return siftInLanes(passed, checks, buckets)
	}
	for _, b := range buckets {
		for i, check := range checks[b.Start:b.End] {
			if bits.OnesCount32(check^b.Check) <= int(b.Limit) {
				passed = append(passed, b.Start+uint32(i))
			}
		}
	}
	return passed
}

// A Run is one sparse bit set: the bits masks[i] of the word number blocks[i],
// for Count values of i from Start on. Its blocks ascend.
type Run = struct {
	Start, Count uint32
	Common       uint32 // the result
	Owner        int32  // the caller's own
}

// Common counts, for each run, its members that are also in a dense bit set.
// The caller makes sure that the runs lie within blocks and masks, and the
// blocks within dense, and gives no more than some thousand runs.
func Common(dense []uint64, blocks []uint32, masks []uint64, runs []Run) {
	common(kernels.Active(), dense, blocks, masks, runs)
}

func common(tier kernels.Tier, dense []uint64, blocks []uint32, masks []uint64, runs []Run) {
	if tier >= kernels.AVX2 && len(runs) > 0 {
		commonAVX2(dense, blocks, masks, runs)
		return
	}
	for r, run := range runs {
		count, own := 0, masks[run.Start:][:run.Count]
		for i, block := range blocks[run.Start:][:run.Count] {
			count += bits.OnesCount64(dense[block] & own[i])
		}
		runs[r].Common = uint32(count)
	}
}
