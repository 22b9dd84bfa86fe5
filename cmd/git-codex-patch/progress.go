package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"git-codex-patch/gitfs"
)

// progress shows the current step on a terminal once the work has taken a second.
type progress struct {
	mutex   sync.Mutex
	started time.Time
	timer   *time.Timer
	step    string // empty while something else has the terminal
	shown   bool
}

func (o *output) feedback() gitfs.Feedback {
	feedback := gitfs.Feedback{HookOutput: os.Stderr}
	if o.stderr.terminal && !o.quiet && os.Getenv("TERM") != "dumb" {
		p := &progress{started: time.Now(), step: "Working"}
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.timer = time.AfterFunc(time.Second, p.draw)
		o.progress, feedback.Progress = p, p.set
	}
	return feedback
}

func (o *output) stopProgress() {
	if o.progress != nil {
		o.progress.set("")
	}
}

func (p *progress) set(step string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.step = step; step == "" && p.shown {
		p.shown = false
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}

func (p *progress) draw() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.step != "" {
		p.shown = true
		fmt.Fprintf(os.Stderr, "\r%s... %ds\x1b[K", p.step, int(time.Since(p.started).Seconds()))
	}
	p.timer.Reset(200 * time.Millisecond)
}
