package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

const (
	progressDelay    = 700 * time.Millisecond // a quick run shows none
	progressInterval = 100 * time.Millisecond
	eraseLine        = "\r\x1b[K"
)

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// wantsColour follows https://no-color.org.
func wantsColour(file *os.File) bool { return isTerminal(file) && os.Getenv("NO_COLOR") == "" }

// A progress is one line on a terminal that says what a long run is doing.
type progress struct {
	mu       sync.Mutex
	line     string
	stopping chan struct{}
	drawing  sync.WaitGroup
}

// startProgress shows nothing unless file is a terminal.
func startProgress(file *os.File) *progress {
	p := &progress{stopping: make(chan struct{})}
	if isTerminal(file) {
		p.drawing.Go(func() { p.draw(file) })
	}
	return p
}

func (p *progress) update(activity string, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.line = activity; done > 0 {
		p.line = fmt.Sprintf("%s: %d of %d", activity, done, total)
	}
}

func (p *progress) stop() {
	close(p.stopping)
	p.drawing.Wait()
}

func (p *progress) draw(file *os.File) {
	for wait := progressDelay; ; wait = progressInterval {
		select {
		case <-time.After(wait):
			p.mu.Lock()
			fmt.Fprint(file, eraseLine+p.line)
			p.mu.Unlock()
		case <-p.stopping:
			if wait != progressDelay {
				fmt.Fprint(file, eraseLine)
			}
			return
		}
	}
}
