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
	// Under nohup SIGHUP is ignored, and asking for it would undo that.
	if !signal.Ignored(syscall.SIGHUP) {
		wanted = append(wanted, syscall.SIGHUP)
	}
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, len(wanted))
	signal.Notify(signals, wanted...)
	go func() {
		for received := range signals {
			// A closed pipe fails the write that meets it, and must not stop the work.
			if received == syscall.SIGPIPE {
				continue
			}
			p.noteSignal(received)
			cancel()
		}
	}()
	return ctx
}

// noteSignal remembers what interrupted the run, for the exit status.
func (p *program) noteSignal(received os.Signal) {
	number, _ := received.(syscall.Signal)
	p.signal.Store(int32(number))
}
