package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// interruptible makes signals end the returned context, so that the work can
// clean up. Until it is called they end the process, which has nothing to clean.
func (p *program) interruptible() context.Context {
	wanted := []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGPIPE}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		wanted = append(wanted, syscall.SIGHUP)
	}
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, len(wanted))
	signal.Notify(signals, wanted...)
	go func() {
		for received := range signals {
			// A closed pipe fails the write that meets it, and that is all.
			if number, _ := received.(syscall.Signal); number != syscall.SIGPIPE {
				p.signal.Store(int32(number))
				cancel()
			}
		}
	}()
	return ctx
}
