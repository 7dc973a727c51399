// Package parallel spreads numbered tasks over goroutines.
package parallel

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// Threads returns the number of goroutines to use when asked for so many: one
// for each processor unless asked is positive.
func Threads(asked int) int {
	if asked > 0 {
		return asked
	}
	return runtime.GOMAXPROCS(0)
}

// A Run is some consecutive tasks, given to one goroutine. Runs are sized by
// the clock, so a result must not depend on where they start and end.
type Run struct {
	Worker     int // from 0 up to the number of threads, to pick scratch space by
	Start, End int
	done       <-chan struct{}
}

// All yields the run's tasks, and stops early if the work is cancelled.
func (r *Run) All(yield func(task int) bool) {
	for task := r.Start; task < r.End; task++ {
		if task%16 == 15 && cancelled(r.done) || !yield(task) {
			return
		}
	}
}

func cancelled(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

// runTime is how long a run should take: long enough to hide handing it out,
// short enough to keep its output small and the threads evenly loaded.
const runTime = time.Millisecond

// longestRun bounds the output of a run whose tasks suddenly turn costly.
const longestRun = 1024

// A dealer hands out runs in order.
type dealer struct {
	sync.Mutex
	next, tasks int
}

// work does runs until none is left. dealt, if not nil, is called under the
// lock as each run is dealt.
func (d *dealer) work(ctx context.Context, worker int, dealt func(), do func(*Run) error) error {
	run := &Run{Worker: worker, done: ctx.Done()}
	for size := 1; ctx.Err() == nil; {
		d.Lock()
		run.Start, run.End = d.next, min(d.next+size, d.tasks)
		d.next = run.End
		if dealt != nil && run.Start < run.End {
			dealt()
		}
		d.Unlock()
		if run.Start == run.End {
			return nil
		}
		began := time.Now()
		if err := do(run); err != nil {
			return err
		}
		if took := time.Since(began); took < runTime/2 {
			size = min(2*size, longestRun)
		} else if took > 2*runTime {
			size = max(1, size/int(took/runTime))
		}
	}
	return ctx.Err()
}

// For calls work on runs that together cover the tasks from 0 up to n, on at
// most threads goroutines. It stops at the first error or when ctx is done.
func For(ctx context.Context, n, threads int, work func(*Run) error) error {
	d := &dealer{tasks: n}
	if threads = min(Threads(threads), n); threads <= 1 {
		return d.work(ctx, 0, nil, work)
	}
	group, ctx := errgroup.WithContext(ctx)
	for worker := range threads {
		group.Go(func() error { return d.work(ctx, worker, nil, work) })
	}
	return group.Wait()
}

// Ordered is [For] with output: work fills a buffer for its run, and emit gets
// the buffers in the order of the tasks, on the caller's goroutine. Buffers are
// few and are reused, so work starts by emptying the one that it is given.
func Ordered[B any](ctx context.Context, n, threads int, work func(*Run, *B) error, emit func(*B) error) error {
	if threads = min(Threads(threads), n); threads > 1 {
		return orderedOnMany(ctx, n, threads, work, emit)
	}
	var buffer B
	return For(ctx, n, 1, func(run *Run) error {
		if err := work(run, &buffer); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		return emit(&buffer)
	})
}

// A parcel carries one run's buffer from a worker to the emitter.
type parcel[B any] struct {
	buffer B
	filled chan error
}

func orderedOnMany[B any](ctx context.Context, n, threads int, work func(*Run, *B) error, emit func(*B) error) error {
	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer cancel()

	parcels := 4 * threads
	free, inOrder := make(chan *parcel[B], parcels), make(chan *parcel[B], parcels)
	for range parcels {
		free <- &parcel[B]{filled: make(chan error, 1)}
	}
	d := &dealer{tasks: n}
	for worker := range threads {
		var p *parcel[B]
		claim := func() {
			select {
			case p = <-free:
				inOrder <- p
			case <-ctx.Done():
				p = nil
			}
			if d.next == n {
				close(inOrder)
			}
		}
		workers.Go(func() {
			// Errors travel in the parcels, so the earliest task's is reported.
			_ = d.work(ctx, worker, claim, func(run *Run) error {
				if p != nil {
					p.filled <- work(run, &p.buffer)
				}
				return nil
			})
		})
	}
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case p, more := <-inOrder:
			if !more {
				return ctx.Err()
			}
			if err := cmp.Or(<-p.filled, ctx.Err()); err != nil {
				return err
			}
			if err := emit(&p.buffer); err != nil {
				return err
			}
			free <- p
		}
	}
}
