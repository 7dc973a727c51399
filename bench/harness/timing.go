package harness

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// A Cmd is a process to time. It runs with every common thread pool set to one
// thread, and with its standard output going to a file.
type Cmd struct {
	Args       []string
	Stdin      string   // a file, if any
	Dir        string   // the working folder, if another
	Env        []string // NAME=value, added to the environment
	AllThreads bool
	// Memory asks for Result.PeakBytes. It adds about a millisecond, since the
	// kernel would otherwise charge the process with the harness's own memory.
	Memory bool
	Status int // an exit status that is no failure, beside 0
}

// Command returns the Cmd for a program and its arguments.
func Command(args ...string) Cmd { return Cmd{Args: args} }

// Fuzzy returns the Cmd for the product's command.
func (b *B) Fuzzy(args ...string) Cmd { return Command(append([]string{b.options.Fuzzy}, args...)...) }

// Python returns the Cmd for a script in the suite's conda environment. Python
// starts slowly, so a script should time its own work: see [Result.Figure].
func (b *B) Python(source string, args ...string) Cmd {
	script := b.WriteFile("peer_"+digest(source)+".py", []byte(source))
	return Command(append([]string{b.Conda("bin", "python"), script}, args...)...)
}

// A Result is what a process did.
type Result struct {
	Wall, CPU time.Duration
	PeakBytes int64  // resident, if Cmd.Memory asked
	Output    string // the path of a file that holds its standard output
	Stderr    string

	b       *B
	stderrs []string // of every run
}

// Run runs a process once.
func (b *B) Run(c Cmd) Result { return b.repeat(1, c) }

// Best runs a process several times, and returns the fastest.
func (b *B) Best(runs int, c Cmd) Result { return b.repeat(cmp.Or(b.options.Runs, runs), c) }

func (b *B) repeat(runs int, c Cmd) Result {
	b.commands++
	output := b.Temp(fmt.Sprintf("output-%d", b.commands))
	best := Result{Wall: math.MaxInt64}
	var stderrs []string
	for range runs {
		r := b.once(c, output)
		if stderrs = append(stderrs, r.Stderr); r.Wall < best.Wall {
			best = r
		}
	}
	best.stderrs = stderrs
	return best
}

func (b *B) once(c Cmd, output string) Result {
	args := c.Args
	if c.Memory {
		args = append([]string{"time", "-q", "-f", "%M", "-o", b.Temp("peak")}, args...)
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = c.Dir, os.Environ()
	if !c.AllThreads {
		cmd.Env = append(cmd.Env, "GOMAXPROCS=1", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "MKL_NUM_THREADS=1", "RAYON_NUM_THREADS=1")
	}
	cmd.Env = append(cmd.Env, c.Env...)
	stdout, stderr := b.fresh(output), b.fresh(b.Temp("stderr"))
	defer stdout.Close()
	defer stderr.Close()
	stdin, err := os.Open(cmp.Or(c.Stdin, os.DevNull))
	b.Check(err)
	defer stdin.Close()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr

	began := time.Now()
	err = cmd.Run()
	r := Result{Wall: time.Since(began), Output: output, Stderr: string(b.ReadFile(stderr.Name())), b: b}
	if err != nil && (cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != c.Status) {
		b.Fatalf("%s: %v: %s", strings.Join(c.Args, " "), err, r.Stderr[max(0, len(r.Stderr)-600):])
	}
	r.CPU = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	if c.Memory {
		kilobytes, err := strconv.ParseInt(strings.TrimSpace(string(b.ReadFile(b.Temp("peak")))), 10, 64)
		b.Check(err)
		r.PeakBytes = kilobytes << 10
	}
	return r
}

// fresh makes a new file, since closing a truncated one makes ext4 write it out.
func (b *B) fresh(path string) *os.File {
	_ = os.Remove(path)
	file, err := os.Create(path)
	b.Check(err)
	return file
}

// Figure returns a number that the process printed on standard error, as a line
// "NAME NUMBER": the least, over all such lines of all runs.
func (r Result) Figure(name string) float64 {
	least := math.Inf(1)
	for line := range strings.Lines(strings.Join(r.stderrs, "\n")) {
		if number, ok := strings.CutPrefix(line, name+" "); ok {
			x, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
			r.b.Check(err)
			least = min(least, x)
		}
	}
	if math.IsInf(least, 1) {
		r.b.Fatalf("the process printed no figure %q: %s", name, r.Stderr)
	}
	return least
}

// Seconds is [Result.Figure] for a time printed in seconds.
func (r Result) Seconds(name string) time.Duration {
	return time.Duration(r.Figure(name) * float64(time.Second))
}

// BestFunc calls f several times, and returns the least time that it took.
func (b *B) BestFunc(runs int, f func()) time.Duration {
	best := time.Duration(math.MaxInt64)
	for range cmp.Or(b.options.Runs, runs) {
		runtime.GC()
		began := time.Now()
		f()
		best = min(best, time.Since(began))
	}
	return best
}
