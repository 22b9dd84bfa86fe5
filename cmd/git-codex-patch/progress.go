package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"git-codex-patch/gitfs"
)

const (
	progressDelay    = time.Second // a run that is shorter shows nothing
	progressInterval = 200 * time.Millisecond

	eraseRestOfLine = "\x1b[K"
)

// progress shows the current step on a terminal once the work has taken a second.
type progress struct {
	mutex   sync.Mutex
	started time.Time
	timer   *time.Timer
	step    string // empty while something else has the terminal
	shown   bool   // whether the line on the screen is ours to erase
}

// feedback is how an operation reaches the user while it runs. At a terminal it starts the progress line.
func (o *output) feedback() gitfs.Feedback {
	feedback := gitfs.Feedback{HookOutput: os.Stderr}
	if o.stderr.understandsEscapes() && !o.quiet {
		o.progress = startProgress()
		feedback.Progress = o.progress.setStep
	}
	return feedback
}

func (o *output) stopProgress() {
	if o.progress != nil {
		o.progress.setStep("")
	}
}

func startProgress() *progress {
	p := &progress{started: time.Now(), step: "Working"}
	// draw uses the timer, so it must wait until that is stored.
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.timer = time.AfterFunc(progressDelay, p.draw)
	return p
}

// setStep names what is going on. An empty step clears the line, as before a hook prints.
func (p *progress) setStep(step string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.step = step
	if step == "" && p.shown {
		p.shown = false
		fmt.Fprint(os.Stderr, "\r"+eraseRestOfLine)
	}
}

func (p *progress) draw() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.step != "" {
		p.shown = true
		seconds := int(time.Since(p.started).Seconds())
		fmt.Fprintf(os.Stderr, "\r%s... %ds%s", p.step, seconds, eraseRestOfLine)
	}
	p.timer.Reset(progressInterval)
}
