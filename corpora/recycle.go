package corpora

// A recycler lets a reader whose caller says when it is done with the strings
// reuse their memory. Fresh chunks cost as much to clear and collect as to read.
// The zero value only allocates, until the first release.
type recycler struct {
	active      bool
	current     []byte
	spent, free [][]byte
}

// mostRecycled bounds the chunks that wait for a release.
const mostRecycled = 64

// next returns an empty buffer of some size, which replaces the current one.
func (r *recycler) next(size int) []byte {
	if r.active && cap(r.current) == chunkBytes && len(r.spent) < mostRecycled {
		r.spent = append(r.spent, r.current)
	}
	if last := len(r.free) - 1; last >= 0 && size == chunkBytes {
		r.current, r.free = r.free[last], r.free[:last]
	} else {
		r.current = make([]byte, 0, size)
	}
	return r.current
}

// release says that no buffer but the current one is in use.
func (r *recycler) release() {
	if r.active = true; len(r.spent) > 0 {
		r.free, r.spent = append(r.free, r.spent...), r.spent[:0]
	}
}
