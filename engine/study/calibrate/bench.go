package calibrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/formats/measured"
	"github.com/toruscope/toruscope/engine/result"
	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/engine/workload"
)

// MaxRuns is the limit on the measured sizes of one study, over all its tables.
const MaxRuns = 2000

// bench holds the runs that repeat the measurements.
type bench struct {
	config *config.Config
	series []series
	trials []trial

	progress         func(float64)
	rounds, expected int // of simulating all the trials
}

// trial is one size of one series.
type trial struct {
	series   int
	row      measured.Row
	settings []string
	workload *workload.Workload // nil until it has run
}

// reading is one measured time beside its simulated one.
type reading struct {
	statistic           Statistic
	measured, simulated float64
}

func newBench(cfg *config.Config, study Study, report *Report) (*bench, error) {
	b := &bench{config: cfg}
	all, err := chooseSeries(cfg, study, report)
	if err != nil {
		return nil, err
	}
	for _, s := range all {
		before := len(b.trials)
		for _, row := range s.Rows {
			if row.Bytes >= study.From && (study.To == 0 || row.Bytes <= study.To) {
				b.trials = append(b.trials, trial{series: len(b.series), row: row, settings: s.settingsAt(row.Bytes)})
			}
		}
		if len(b.trials) > before {
			b.series = append(b.series, s)
		}
	}
	switch {
	case len(b.trials) == 0:
		return nil, diag.Newf("no measured time is left to compare with").Advise("give a table, or widen the range of sizes")
	case len(b.trials) > MaxRuns:
		return nil, diag.Newf("the tables have %d rows, past the limit of %d", len(b.trials), MaxRuns).Advise("choose some series or sizes")
	}
	return b, nil
}

// simulate runs every trial with some further settings, on all cores.
func (b *bench) simulate(ctx context.Context, settings []string) ([]result.Summary, error) {
	machines := make([]func() (*engine.Experiment, error), len(b.series))
	for i := range b.trials {
		if t := &b.trials[i]; machines[t.series] == nil {
			machines[t.series] = sync.OnceValues(func() (*engine.Experiment, error) { return b.prepare(t, settings) })
		}
	}
	runs, errs := make([]result.Summary, len(b.trials)), make([]error, len(b.trials))
	var next atomic.Int64
	var workers sync.WaitGroup
	for worker := range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := int(next.Add(1) - 1); i < len(runs); i = int(next.Add(1) - 1) {
				t := &b.trials[i]
				if runs[i], errs[i] = b.run(ctx, t, machines[t.series]); errs[i] != nil {
					errs[i] = b.blame(t, errs[i])
					next.Store(int64(len(runs)))
				}
				if worker == 0 {
					b.tell(float64(i) / float64(len(runs)))
				}
			}
		})
	}
	workers.Wait()
	b.rounds++
	return runs, cmp.Or(cmp.Or(errs...), ctx.Err())
}

// tell reports progress. How long a fit takes is not known, so the bar slows down as it passes what was expected.
func (b *bench) tell(ofRound float64) {
	done := (float64(b.rounds) + ofRound) / float64(b.expected)
	if b.expected > 1 && done > 0.8 {
		done = 1 - 0.2*0.8/done
	}
	if b.progress != nil {
		b.progress(done)
	}
}

func (b *bench) prepare(t *trial, settings []string) (*engine.Experiment, error) {
	cfg, err := b.config.With(slices.Concat(settings, t.settings)...)
	if err != nil {
		return nil, err
	}
	return engine.Prepare(cfg)
}

// run simulates a trial on the machine of its series. Building costs more than a small run, so the
// machine serves every size, and the workload every round: a fit changes nothing in it but the MPI settings.
func (b *bench) run(ctx context.Context, t *trial, machine func() (*engine.Experiment, error)) (result.Summary, error) {
	x, err := machine()
	if err != nil {
		return result.Summary{}, err
	}
	if t.workload == nil {
		own, err := b.prepare(t, nil)
		if err != nil {
			return result.Summary{}, err
		}
		t.workload = own.Workload
	}
	t.workload.Jobs = x.Workload.Jobs
	r, err := (&engine.Experiment{Config: x.Config, Fabric: x.Fabric, Workload: t.workload}).Run(ctx, engine.Options{})
	if err != nil {
		return result.Summary{}, err
	}
	return r.Summary, nil
}

// blame says which measurement an error belongs to.
func (b *bench) blame(t *trial, err error) error {
	s := &b.series[t.series]
	where := fmt.Sprintf("cannot simulate %s at %v: ", s.title(), t.row.Bytes)
	if d, bad := errors.AsType[*diag.Diagnostic](err); bad {
		return diag.Errorf(diag.Position{File: s.File, Line: s.Line}, "%s%s", where, d.Message).Advise("%s", d.Advice)
	}
	return fmt.Errorf("%s%w", where, err)
}

// readings pairs the measured times of a trial with those of its run.
func (b *bench) readings(t *trial, run *result.Summary) []reading {
	s := &b.series[t.series]
	all := []reading{{Avg, t.row.Avg, run.AvgSeconds}, {Min, t.row.Min, run.MinSeconds}, {Max, t.row.Max, run.Seconds}}
	if s.Slowest {
		all = []reading{{Max, cmp.Or(t.row.Max, t.row.Avg), run.Seconds / s.messages}}
	}
	return slices.DeleteFunc(all, func(r reading) bool { return r.measured == 0 })
}

// residuals returns the logarithm of simulated over measured, so that too fast and too slow count alike at every size.
func (b *bench) residuals(ctx context.Context, settings []string) ([]float64, error) {
	runs, err := b.simulate(ctx, settings)
	if err != nil {
		return nil, err
	}
	var residuals []float64
	for i := range b.trials {
		for _, r := range b.readings(&b.trials[i], &runs[i]) {
			// An eager root that costs nothing takes no time at all, and a fit must be able to start from there.
			residuals = append(residuals, math.Log(max(r.simulated/r.measured, 1e-3)))
		}
	}
	return residuals, nil
}

// pingPong returns the measured curve between two nodes, or nil. Of several, it takes the first.
func (b *bench) pingPong() string {
	for _, s := range b.series {
		if s.Benchmark == measured.PingPong && s.Nodes == 2 {
			rows := stable.SortedFunc(s.Rows, func(a, b measured.Row) int { return cmp.Compare(a.Bytes, b.Bytes) })
			var points []string
			for _, row := range slices.CompactFunc(rows, func(a, b measured.Row) bool { return a.Bytes == b.Bytes }) {
				points = append(points, strings.ReplaceAll(row.Bytes.String(), " ", "")+":"+formatTime(cmp.Or(row.Avg, row.Max)))
			}
			return "[" + strings.Join(points, ", ") + "]"
		}
	}
	return ""
}
