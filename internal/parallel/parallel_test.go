package parallel

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
)

func TestForDoesEachTaskOnce(t *testing.T) {
	for _, n := range []int{0, 1, 5, 10000} {
		done := make([]atomic.Int32, n)
		err := For(t.Context(), n, 3, func(run *Run) error {
			for task := range run.All {
				done[task].Add(1)
			}
			return nil
		})
		for task := range done {
			if times := done[task].Load(); times != 1 || err != nil {
				t.Fatalf("task %d of %d ran %d times; error %v", task, n, times, err)
			}
		}
	}
}

func listTasks(run *Run, tasks *[]int) error {
	*tasks = (*tasks)[:0]
	for task := range run.All {
		*tasks = append(*tasks, task)
	}
	return nil
}

func TestOrderedLeavesNoGapEvenWhenCancelled(t *testing.T) {
	const n = 50000
	for _, threads := range []int{1, 2, 7} {
		for _, cancelAt := range []int{-1, 0, 777, n - 1} {
			ctx, cancel := context.WithCancel(t.Context())
			next := 0
			err := Ordered(ctx, n, threads, listTasks, func(tasks *[]int) error {
				for _, task := range *tasks {
					if task != next {
						return fmt.Errorf("got task %d, want %d", task, next)
					}
					if next++; task == cancelAt {
						cancel()
					}
				}
				return nil
			})
			cancel()
			if cancelAt < 0 && (err != nil || next != n) || cancelAt >= 0 && !errors.Is(err, context.Canceled) {
				t.Errorf("%d threads, cancelled at %d: %d tasks, error %v", threads, cancelAt, next, err)
			}
		}
	}
}

func TestOrderedReportsTheEarliestError(t *testing.T) {
	err := Ordered(t.Context(), 5000, 4, func(run *Run, _ *int) error {
		for task := range run.All {
			if task >= 100 {
				return fmt.Errorf("task %d", task)
			}
		}
		return nil
	}, func(*int) error { return nil })
	if err == nil || err.Error() != "task 100" {
		t.Errorf("got %v", err)
	}
}
