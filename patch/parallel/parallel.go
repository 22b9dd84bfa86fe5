// Package parallel spreads work over goroutines. It serves this module and is not part of the public API.
package parallel

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each is [Limited] with a worker for every core.
func Each(count int, work func(i int) error) error {
	return Limited(count, runtime.GOMAXPROCS(0), work)
}

// Limited calls work for 0 up to count, starting them in order until one fails.
// It returns the error of the earliest that did.
func Limited(count, workers int, work func(i int) error) error {
	var next atomic.Int64
	errs := make([]error, count)
	take := func() int { return int(next.Add(1)) - 1 }
	run := func() {
		for i := take(); i < count; i = take() {
			errs[i] = work(i)
			if errs[i] != nil {
				next.Store(int64(count)) // so that no worker takes another
			}
		}
	}
	var group sync.WaitGroup
	for range min(workers, count) - 1 {
		group.Go(run)
	}
	run()
	group.Wait()
	return cmp.Or(errs...)
}

// Start begins work in the background, and returns a function that waits for its result.
func Start[T any](work func() (T, error)) func() (T, error) {
	result := sync.OnceValues(work)
	go func() { _, _ = result() }()
	return result
}

// Lazy is a value that is computed when it is first wanted, by whichever goroutine wants it. The zero value is ready for use.
type Lazy[T any] struct {
	once  sync.Once
	value T
	err   error
}

// Get returns what compute returned on the first call.
func (l *Lazy[T]) Get(compute func() (T, error)) (T, error) {
	l.once.Do(func() { l.value, l.err = compute() })
	return l.value, l.err
}
