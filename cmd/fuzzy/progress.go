package main

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"
)

// A progress bar shows on standard error once work has taken a while. It is nil
// where that is not a terminal, and every method then does nothing.
type progress struct {
	unit         string
	total        int
	done         atomic.Int64
	began        time.Time
	sharesScreen bool // with the results, which end the bar when they start

	mutex   sync.Mutex
	timer   *time.Timer
	shown   int // columns
	stopped bool
}

// progress starts a bar, in place of any before it, for total things such as
// "queries". total is 0 if it is unknown.
func (j *job) progress(unit string, total int) *progress {
	j.bar.stop()
	if !isTerminal(os.Stderr) || os.Getenv("TERM") == "dumb" || j.usedStdin.Load() && isTerminal(os.Stdin) {
		return nil
	}
	p := &progress{unit: unit, total: total, began: time.Now(), sharesScreen: isTerminal(os.Stdout)}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.timer, j.bar = time.AfterFunc(time.Second, p.draw), p
	return p
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// add counts n more things as done. Any goroutine may call it.
func (p *progress) add(n int) {
	if p != nil {
		p.done.Add(int64(n))
	}
}

func (p *progress) draw() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.stopped {
		return
	}
	line := progressLine(p.unit, int(p.done.Load()), p.total, time.Since(p.began))
	if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && width > 0 {
		line = line[:min(len(line), width-1)]
	}
	fmt.Fprintf(os.Stderr, "\r%-*s", p.shown, line)
	p.shown = max(p.shown, len(line))
	p.timer.Reset(200 * time.Millisecond)
}

func progressLine(unit string, done, total int, elapsed time.Duration) string {
	const width = 24
	if total <= 0 || done <= 0 || done > total {
		return fmt.Sprintf("%d %s, %v", done, unit, elapsed.Round(time.Second))
	}
	share := float64(done) / float64(total)
	left := time.Duration(float64(elapsed) * (1 - share) / share)
	return fmt.Sprintf("[%-*s] %3d%% %d of %d %s, %v left",
		width, strings.Repeat("=", int(share*width)), int(100*share), done, total, unit, left.Round(time.Second))
}

// aside clears the bar while write prints a message.
func (p *progress) aside(write func()) {
	if p != nil {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		if p.shown > 0 {
			fmt.Fprintf(os.Stderr, "\r%*s\r", p.shown, "")
			p.shown = 0
		}
	}
	write()
}

// stop removes the bar for good.
func (p *progress) stop() {
	if p != nil {
		p.aside(func() { p.stopped = true })
	}
}
