package pivots

import "math"

// A Queue yields numbered tasks by their lower bounds, least first, and the
// highest number first on a tie. The zero value is empty.
type Queue struct{ keys []uint64 }

// Len returns the number of tasks that wait.
func (q *Queue) Len() int { return len(q.keys) }

// Clear drops every task.
func (q *Queue) Clear() { q.keys = q.keys[:0] }

// Push adds a task. Its bound is not negative, so its bits sort as it does.
func (q *Queue) Push(bound float32, task uint32) {
	key := uint64(math.Float32bits(bound))<<32 | uint64(^task)
	q.keys = append(q.keys, key)
	q.rise(len(q.keys)-1, key)
}

func (q *Queue) rise(at int, key uint64) {
	keys := q.keys
	for at > 0 && keys[(at-1)/2] > key {
		keys[at] = keys[(at-1)/2]
		at = (at - 1) / 2
	}
	keys[at] = key
}

// Pop removes and returns the first task.
func (q *Queue) Pop() (bound float32, task uint32) {
	keys := q.keys
	first, last := keys[0], len(keys)-1
	// The hole sinks all the way, which takes one comparison a level.
	at := 0
	for child := 1; child < last; child = 2*at + 1 {
		var right int
		if keys[child+1] < keys[child] {
			right = 1
		}
		keys[at] = keys[child+right]
		at = child + right
	}
	q.rise(at, keys[last])
	q.keys = keys[:last]
	return math.Float32frombits(uint32(first >> 32)), ^uint32(first)
}
