//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/toruscope/toruscope/engine/support/input"
)

const (
	maxGrowth       = 15 // of the time, for ten times the work
	maxSteadyGrowth = 2  // of the memory, when no more is in flight
	// leastTime stands in for a shorter time at the usual size, whose noise would be taken for growth.
	leastTime = 10 * time.Millisecond
)

// feature is something that the product does, at two sizes.
type feature struct {
	group, name string
	unit        string // of its work
	at          func(size) (task, error)
	steady      bool // the larger has no more in flight
}

func (f feature) String() string { return f.group + "/" + f.name }

// size indexes what there is two of.
type size int

const (
	usual size = iota
	tenfold
)

// task is a feature at one size.
type task struct {
	work    int
	config  string
	files   input.Files
	command string // of toruscope; "" for none

	// The page is given the config in a link, and then the buttons are pressed and timed.
	// With none, a run goes through toruscope.run, and any other command is not in the page.
	buttons []string
	view    map[string]string
	withRun bool // time the link too, since the page does the work ahead after a quick run
}

// growth is the best costs of a feature.
type growth struct {
	feature
	work      [2]int
	cli, page [2]sample
	err       error
}

// factor returns how the time grew, scaled to exactly ten times the work, or 0 if it was not measured.
func (g *growth) factor(costs [2]sample) float64 {
	if g.err != nil {
		return 0
	}
	return ratio(costs[tenfold].time, max(costs[usual].time, leastTime)) * 10 * float64(g.work[usual]) / float64(g.work[tenfold])
}

func (g *growth) verdict() string {
	var faults []string
	if g.factor(g.cli) > maxGrowth || g.factor(g.page) > maxGrowth {
		faults = append(faults, "**time**")
	}
	if g.steady && ratio(g.cli[tenfold].peak, g.cli[usual].peak) > maxSteadyGrowth {
		faults = append(faults, "**memory**")
	}
	return strings.Join(faults, ", ")
}

// startUp returns the cost of a command that does next to nothing. It is the best of several, since the first reads the program from disk.
func (b *bench) startUp(ctx context.Context) (best sample, err error) {
	for range 5 {
		cost, err := b.onCommandLine(ctx, task{config: "topology.geometry = 2\nworkload.size = 8\n", command: runCommand})
		if err != nil {
			return best, err
		}
		best.improve(cost)
	}
	return best, nil
}

func (b *bench) measureWidth(ctx context.Context, features []feature) error {
	start, err := b.startUp(ctx)
	if err != nil {
		return err
	}
	// The command line goes first: driving the page makes this program larger, and with it every peak that it reads.
	var all []*growth
	for _, f := range features {
		b.say("%v", f)
		g := &growth{feature: f}
		if g.err = b.growOnCommandLine(ctx, g, start.time); ctx.Err() != nil {
			return ctx.Err()
		}
		all = append(all, g)
	}
	for left := all; b.browser != nil && len(left) > 0; {
		if err := b.browser.inTab(func(t *tab) error { left = b.growInTab(t, left); return nil }); err != nil {
			return err
		}
	}
	fmt.Fprintf(b.out, "Times are CPU; the command line's are net of %s to start. Growth is scaled to ten times the work.\n", showTime(start.time))
	return b.printGrowth(all)
}

func (b *bench) printGrowth(all []*growth) error {
	b.printHeader("Feature", "Work", "Command line", "Growth", "Peak MiB", "Page", "Growth", "Out of line")
	failed, outOfLine := 0, 0
	for _, g := range all {
		verdict := g.verdict()
		if g.err != nil {
			verdict = showFailure(g.err)
			failed++
		} else if verdict != "" {
			outOfLine++
		}
		b.printCells(g.String(), fmt.Sprintf("%d → %d %s", g.work[usual], g.work[tenfold], g.unit),
			showPair(g.cli, sample.showTime), showRatio(g.factor(g.cli)), showPair(g.cli, sample.showPeak),
			showPair(g.page, sample.showTime), showRatio(g.factor(g.page)), verdict)
	}
	fmt.Fprintf(b.out, "\n%d of %d features are out of line.\n", outOfLine, len(all))
	if failed > 0 {
		return fmt.Errorf("%d of %d features failed", failed, len(all))
	}
	return nil
}

func (s sample) showTime() string { return showTime(s.time) }
func (s sample) showPeak() string { return showMiB(s.peak) }

func showPair(costs [2]sample, show func(sample) string) string {
	if costs == [2]sample{} {
		return unknown
	}
	return show(costs[usual]) + " → " + show(costs[tenfold])
}

func (b *bench) growOnCommandLine(ctx context.Context, g *growth, start time.Duration) error {
	for _, s := range []size{usual, tenfold} {
		for range b.repeats {
			job, err := g.at(s) // made anew, so that its files are not in our memory while the command runs
			if err != nil {
				return err
			}
			if g.work[s] = job.work; job.command == "" {
				continue
			}
			cost, err := b.onCommandLine(ctx, job)
			if err != nil {
				return err
			}
			g.cli[s].improve(sample{max(cost.time-start, time.Millisecond), cost.peak})
		}
	}
	return nil
}

func (b *bench) onCommandLine(ctx context.Context, job task) (sample, error) {
	argv := append([]string{b.product}, strings.Fields(job.command)...)
	in, err := b.newShell(job.config, job.files)
	if err != nil {
		return sample{}, err
	}
	defer os.RemoveAll(in.dir)
	return in.measure(ctx, argv...)
}
