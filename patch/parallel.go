package patch

import (
	"sync"
	"sync/atomic"
)

// inParallel calls work for 0 up to count, starting them in order, until one returns false.
func inParallel(count, workers int, work func(i int) bool) {
	var next atomic.Int64
	run := func() {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			if !work(i) {
				next.Store(int64(count))
			}
		}
	}
	var group sync.WaitGroup
	for range min(workers, count) - 1 {
		group.Go(run)
	}
	run()
	group.Wait()
}
