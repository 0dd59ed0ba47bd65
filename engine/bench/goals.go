//go:build linux

package main

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/toruscope/toruscope/engine/units"
)

// goal is a bound on one figure of a group of cases.
type goal struct {
	group, work string // the group is "" for all
	figure      string
	of          func(row) float64 // 0 where it was not measured
	over        func([]float64) float64
	bound       float64
	atMost      bool
	show        func(float64) string
}

func goals() []goal {
	const (
		sst, flow = "SST/macro's models, against SST/macro", "Flow model, against SimGrid's replay"
		million   = "1,048,576 ranks on LogP, heatmap included"
	)
	mean := func(group, work, side string, of func(row) float64, bound float64) goal {
		return goal{group, work, side + ", geometric mean", of, geometricMean, bound, false, showRatio}
	}
	least := func(group, work, side string, of func(row) float64, bound float64) goal {
		return goal{group, work, side + ", worst case", of, slices.Min[[]float64], bound, false, showRatio}
	}
	within := func(group, work string, limit time.Duration) goal {
		return goal{group, work, "page, worst case", func(r row) float64 { return float64(r.page.time) }, slices.Max[[]float64],
			float64(limit), true, func(x float64) string { return showTime(time.Duration(x)) }}
	}
	return []goal{
		mean("sstmac", sst, "page", row.pageRatio, 25),
		least("sstmac", sst, "page", row.pageRatio, 10),
		mean("sstmac", sst, "command line", row.cliRatio, 60),
		mean("simgrid", flow, "page", row.pageRatio, 20),
		least("simgrid", flow, "page", row.pageRatio, 5),
		least("opensm", "Lattice recovery and LASH, against OpenSM", "command line", row.cliRatio, 100),
		least("loggopsim", "LogP, 32,768 ranks, against LogGOPSim", "page", row.pageRatio, 5),
		{"", "Peak memory, where the peer needs over 200 MiB", "command line, worst share", row.memoryShare, slices.Max[[]float64],
			0.25, true, func(x float64) string { return fmt.Sprintf("%.0f%%", 100*x) }},
		within("million", million, 10*time.Second),
		{"million", million, "peak memory of the tab", func(r row) float64 { return float64(r.page.peak) }, slices.Max[[]float64],
			float64(1536 * units.MiB), true, func(x float64) string { return showMiB(units.Bytes(x)) + " MiB" }},
		within("large", "32x32x32 on PISCES, 64 KiB allreduce", 20*time.Second),
		within("edit", "An edit to a 512-node preset, until the new heatmap", 100*time.Millisecond),
	}
}

func (r row) memoryShare() float64 {
	if r.whole.peak <= 200*units.MiB {
		return 0
	}
	return ratio(r.cli.peak, r.whole.peak)
}

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += math.Log(v)
	}
	return math.Exp(sum / float64(len(values)))
}

// judge returns the figure, and whether it meets the goal. Cases that failed or were left out are counted against all.
func (g goal) judge(rows []row, all []contest) (figure, verdict string) {
	var values []float64
	for _, r := range rows {
		if (g.group == "" || r.group == g.group) && r.err == nil && g.of(r) > 0 {
			values = append(values, g.of(r))
		}
	}
	if len(values) == 0 {
		return unknown, "not measured"
	}
	value, verdict := g.over(values), "met"
	if g.atMost && value > g.bound || !g.atMost && value < g.bound {
		verdict = "**missed**"
	}
	if cases := slices.DeleteFunc(slices.Clone(all), func(c contest) bool { return c.group != g.group }); len(values) < len(cases) {
		verdict += fmt.Sprintf(", on %d of %d cases", len(values), len(cases))
	}
	return g.show(value), verdict
}

func (b *bench) printGoals(rows []row, all []contest) {
	b.printHeader("Work", "Figure", "Measured", "Goal", "")
	for _, g := range goals() {
		figure, verdict := g.judge(rows, all)
		bound := "at least "
		if g.atMost {
			bound = "at most "
		}
		b.printCells(g.work, g.figure, figure, bound+g.show(g.bound), verdict)
	}
}
