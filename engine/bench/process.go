//go:build linux

package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/engine/units"
)

// sample is the cost of a run. The zero sample was not measured.
type sample struct {
	time time.Duration // of the processor, unless said otherwise
	peak units.Bytes   // resident
}

// improve keeps the best of s and another run of the same thing.
func (s *sample) improve(other sample) {
	if *s == (sample{}) {
		*s = other
	}
	*s = sample{min(s.time, other.time), min(s.peak, other.peak)}
}

// shell runs programs in a directory.
type shell struct {
	dir     string
	env     []string // beyond our own
	timeout time.Duration
}

// newShell returns a shell in a new directory that holds a config and its files.
func (b *bench) newShell(config string, files input.Files) (shell, error) {
	dir, err := os.MkdirTemp(b.dir, "case-")
	write := func(name, text string) {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)
		}
	}
	write(configFile, config)
	for name, text := range files {
		write(name, text)
	}
	return shell{dir: dir, timeout: b.timeout}, err
}

func (s shell) path(name string) string { return filepath.Join(s.dir, name) }

// command puts the program in a process group of its own, so that ending it ends what it started.
func (s shell) command(ctx context.Context, argv []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), s.env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}

// outputFile receives the standard output of the last run. It may be too large to hold.
const outputFile = "stdout"

// measure runs a program to its end, and returns its cost, that of its children included.
func (s shell) measure(ctx context.Context, argv ...string) (sample, error) {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	out, err := os.Create(s.path(outputFile))
	if err != nil {
		return sample{}, err
	}
	defer out.Close()
	var log bytes.Buffer
	cmd := s.command(ctx, argv)
	cmd.Stdout, cmd.Stderr = out, &log
	shrink()
	if err := cmd.Run(); ctx.Err() != nil {
		return sample{}, fmt.Errorf("%s: %w", filepath.Base(argv[0]), ctx.Err())
	} else if err != nil {
		return sample{}, fmt.Errorf("%s: %w: %s", filepath.Base(argv[0]), err, ending(beforeStack(log.String())))
	}
	usage := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	return sample{cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), units.Bytes(usage.Maxrss) * units.KiB}, nil
}

// run is measure for a program with a short output, which it returns.
func (s shell) run(ctx context.Context, argv ...string) (sample, string, error) {
	cost, err := s.measure(ctx, argv...)
	if err != nil {
		return cost, "", err
	}
	out, err := s.read(outputFile)
	return cost, out, err
}

func (s shell) read(name string) (string, error) {
	data, err := os.ReadFile(s.path(name))
	return string(data), err
}

// shrink lowers our own peak memory to the least it can be, since Linux starts a child's peak from its parent's.
func shrink() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // without it, small peaks read too high
}

// allowOpenFiles lets the programs that we start open as many files as the system permits.
func allowOpenFiles() error {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
		return err
	}
	limit.Cur = limit.Max
	return syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit)
}

// daemon starts a program, and returns the first text in its output that matches ready.
func (s shell) daemon(ctx context.Context, ready *regexp.Regexp, argv ...string) (match string, stop func(), err error) {
	ctx, cancel := context.WithCancel(ctx)
	cmd := s.command(ctx, argv)
	stop = func() { cancel(); _ = cmd.Wait() }
	out, err := cmd.StdoutPipe()
	if cmd.Stderr = cmd.Stdout; err == nil {
		err = cmd.Start()
	}
	if err != nil {
		stop()
		return "", nil, err
	}
	defer time.AfterFunc(s.timeout, cancel).Stop()
	var log strings.Builder
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if match := ready.FindString(lines.Text()); match != "" {
			go func() {
				for lines.Scan() { // a full pipe would block the program
				}
			}()
			return match, stop, nil
		}
		fmt.Fprintln(&log, lines.Text())
	}
	stop()
	return "", nil, fmt.Errorf("%s did not start: %s", filepath.Base(argv[0]), ending(log.String()))
}

// ending returns the end of a log, on one line.
func ending(log string) string {
	return strings.Join(strings.Fields(log[max(0, len(log)-400):]), " ")
}

func beforeStack(log string) string {
	cause, _, _ := strings.Cut(log, "\ngoroutine ")
	return cause
}

// absent returns the first of the programs that is not on PATH, or "".
func absent(programs ...string) string {
	for _, name := range programs {
		if _, err := exec.LookPath(name); err != nil {
			return name
		}
	}
	return ""
}
