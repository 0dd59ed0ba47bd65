//go:build linux

package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/units"
)

// leastMemory is the peak below which the program's own memory hides that of a run.
const leastMemory = 64 * units.MiB

// forecast is a run whose estimate is put to the test. None of them was used to set the estimate's prices.
type forecast struct {
	model, machine, algorithm, size string
	more                            string // other keys of the workload
}

func (f forecast) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s/%s %s %s %s", f.model, f.machine, f.algorithm, f.size, f.more))
}

func (f forecast) config() string {
	lines := []string{set("switch.name", f.model), set("workload.size", f.size), set("workload.collective", f.algorithm), set("topology.geometry", f.machine)}
	if strings.Contains(f.algorithm, " ") {
		lines[2] = call(f.algorithm)
	}
	if name, ranks, bySize := strings.Cut(f.machine, " of "); bySize {
		lines[3] = settings(set("topology.name", name), set("workload.ranks", ranks))
	}
	for _, setting := range strings.Fields(f.more) {
		lines = append(lines, "workload."+setting)
	}
	return settings(lines...)
}

func forecasts() (all []forecast) {
	for _, model := range models() {
		for _, f := range [][4]string{
			{"40x40x30", "allreduce rabenseifner", "8KiB"},
			{"11x11x11", "allgather ring", "2KiB"},
			{"9x9x9", "reduce_scatter linear", "1KiB"},
			{"12x12x6", "alltoall shift", "512"},
			{"20x20x10", "allreduce trivance", "256KiB"},
			{"60x60x40", "reduce knomial", "4KiB"},
			{"40x40x40", "scatter flat", "2KiB"},
			{"96x96", "alltoall bruck", "1"},
			{"12x12x12", "allreduce two_level", "128KiB", "ppn=24 repeat=4"},
			{"8x8x6", "reduce chains", "4MiB", "segment=2KiB"},
			{"fat_tree of 30000", "random", "8KiB", "repeat=10"},
			{"dragonfly of 50000", "barrier dissemination", "0"},
		} {
			all = append(all, forecast{model, f[0], f[1], f[2], f[3]})
		}
	}
	return all
}

// misses holds what runs took over what was estimated: time and memory on the command line, and then in the page.
type misses [4][]float64

func (b *bench) measureEstimates(ctx context.Context, all []forecast) error {
	start, err := b.startUp(ctx)
	if err != nil {
		return err
	}
	// The command line goes first, as in measureWidth.
	cli, page := make([]sample, len(all)), make([]sample, len(all))
	for i, f := range all {
		b.say("%v", f)
		for range b.repeats {
			cost, err := b.onCommandLine(ctx, task{config: f.config(), command: runCommand})
			if err != nil {
				return err
			}
			cli[i].improve(sample{cost.time - start.time, cost.peak - start.peak})
		}
	}
	for i := 0; b.browser != nil && i < len(all)*b.repeats; i++ {
		f := all[i/b.repeats]
		b.say("%v, in the page", f)
		err := b.browser.inTab(func(t *tab) error {
			_, err := t.rest()
			if before := t.peak(); err == nil {
				var cost sample
				cost, _, err = t.time("run", f.config())
				page[i/b.repeats].improve(sample{cost.time, cost.peak - before})
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return b.printEstimates(all, cli, page)
}

func (b *bench) printEstimates(all []forecast, cli, page []sample) error {
	columns := []string{"Command line, time", "Command line, memory", "Page, time", "Page, memory"}
	var found misses
	b.printHeader(append([]string{"Case; measured ÷ estimated"}, columns...)...)
	for i, f := range all {
		x, err := prepare(f.config())
		if err != nil {
			return err
		}
		b.printCells(slices.Concat([]string{f.String()}, found.add(0, cli[i], x.Cost()), found.add(2, page[i], x.Cost().InBrowser()))...)
	}
	b.printHeader("Measured ÷ estimated", "Cases", "Least", "Median", "Greatest", "Within a factor of 2")
	for k, ratios := range found {
		if len(ratios) > 0 {
			b.printCells(append([]string{columns[k]}, sumUp(ratios)...)...)
		}
	}
	return nil
}

// add notes a run's time in a column and its memory in the next, and returns their cells.
func (m *misses) add(column int, took sample, estimate engine.Cost) (cells []string) {
	shown := [2]string{took.showTime(), took.showPeak() + " MiB"}
	for k, r := range [2]float64{ratio(took.time, estimate.Time), ratio(took.peak, estimate.Memory)} {
		if r == 0 || k == 1 && max(took.peak, estimate.Memory) < leastMemory {
			cells = append(cells, unknown)
			continue
		}
		m[column+k] = append(m[column+k], r)
		cells = append(cells, fmt.Sprintf("%s, %.2f", shown[k], r))
	}
	return cells
}

func sumUp(ratios []float64) []string {
	slices.Sort(ratios)
	n, near := len(ratios), 0
	for _, r := range ratios {
		if math.Abs(math.Log2(r)) <= 1 {
			near++
		}
	}
	show := func(r float64) string { return fmt.Sprintf("%.2f", r) }
	return []string{fmt.Sprint(n), show(ratios[0]), show((ratios[(n-1)/2] + ratios[n/2]) / 2), show(ratios[n-1]), fmt.Sprint(near)}
}
