package main

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
)

// interrupts lets work that writes clean up after a signal.
type interrupts struct {
	listening sync.Once
	cancel    atomic.Pointer[context.CancelFunc] // nil while there is nothing to clean up
	received  atomic.Int32
}

// listen takes a while, since it starts threads, so it is first called in the background.
func (i *interrupts) listen() {
	i.listening.Do(func() {
		wanted := []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGPIPE}
		if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
			wanted = append(wanted, syscall.SIGHUP)
		}
		signals := make(chan os.Signal, len(wanted))
		signal.Notify(signals, wanted...)
		go i.handle(signals)
	})
}

func (i *interrupts) handle(signals <-chan os.Signal) {
	for received := range signals {
		number, _ := received.(syscall.Signal)
		switch cancel := i.cancel.Load(); {
		case number == syscall.SIGPIPE: // a closed pipe fails the write that meets it, and that is all
		case cancel == nil:
			os.Exit(exitSignal + int(number))
		default:
			i.received.Store(int32(number))
			(*cancel)()
		}
	}
}

// interruptible makes signals end the returned context. Until it is called they end the process.
func (i *interrupts) interruptible() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	i.cancel.Store(&cancel)
	i.listen()
	return ctx
}
