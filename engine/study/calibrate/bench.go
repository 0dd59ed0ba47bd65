package calibrate

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/result"
)

// bench holds the runs that repeat the measurements.
type bench struct {
	config *config.Config
	// effective is config with what building the machine adds, such as the rates in a cabling file.
	effective *config.Config
	series    []*series
	trials    []*trial
	readings  []reading
	standIn   map[int]int // the trial that is simulated in place of each that is passed over
	notes     notes
	meter     *meter
}

// reading is one measured time. A trial has up to three.
type reading struct {
	trial     int
	statistic Statistic
	measured  float64
}

func newBench(cfg *config.Config, study Study, meter *meter) (*bench, error) {
	b := &bench{config: cfg, meter: meter, standIn: map[int]int{}}
	var err error
	if b.series, err = chooseSeries(cfg, study, &b.notes); err != nil {
		return nil, err
	}
	x, err := b.series[0].prepare(cfg, nil)
	if err != nil {
		return nil, err
	}
	b.effective = x.Config
	for _, s := range b.series {
		for _, t := range s.trials {
			all := []reading{{len(b.trials), Avg, t.row.Avg}, {len(b.trials), Min, t.row.Min}, {len(b.trials), Max, t.row.Max}}
			if s.Slowest {
				all = []reading{{len(b.trials), Max, cmp.Or(t.row.Max, t.row.Avg)}}
			}
			t.firstReading = len(b.readings)
			b.readings = append(b.readings, slices.DeleteFunc(all, func(r reading) bool { return r.measured == 0 })...)
			b.trials = append(b.trials, t)
		}
	}
	return b, nil
}

// simulate returns the simulated time of each reading, with some further settings. Unless wanted is nil, it runs only what those need.
func (b *bench) simulate(ctx context.Context, settings []string, wanted []bool) ([]float64, error) {
	var due []int
	for i := range slices.Backward(b.readings) { // tables end with their longest runs, and workers should finish together
		if wanted == nil || wanted[i] {
			due = append(due, b.readings[b.source(i)].trial)
		}
	}
	runs, err := b.runAll(ctx, settings, slices.Compact(due))
	if err != nil {
		return nil, err
	}
	times := make([]float64, len(b.readings))
	for i, own := range b.readings {
		r := b.readings[b.source(i)]
		switch run := &runs[r.trial]; r.statistic {
		case Avg:
			times[i] = run.AvgSeconds
		case Min:
			times[i] = run.MinSeconds
		case Max:
			times[i] = run.Seconds / b.trials[r.trial].series.messages
		}
		times[i] *= own.measured / r.measured
	}
	return times, nil
}

// runAll runs some trials on all cores, and returns a summary for each of the bench's.
func (b *bench) runAll(ctx context.Context, settings []string, due []int) ([]result.Summary, error) {
	machines := map[*series]func() (*engine.Experiment, error){}
	for _, s := range b.series {
		machines[s] = sync.OnceValues(func() (*engine.Experiment, error) { return s.prepare(b.config, settings) })
	}
	runs, errs := make([]result.Summary, len(b.trials)), make([]error, len(b.trials))
	var next atomic.Int64
	var workers sync.WaitGroup
	for worker := range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for n := int(next.Add(1) - 1); n < len(due); n = int(next.Add(1) - 1) {
				i, t := due[n], b.trials[due[n]]
				if runs[i], errs[i] = t.run(ctx, machines[t.series]); errs[i] != nil {
					errs[i] = t.blame(errs[i])
					next.Store(int64(len(due)))
				}
				if worker == 0 {
					b.meter.show(float64(n) / float64(len(due)))
				}
			}
		})
	}
	workers.Wait()
	b.meter.rounds++
	return runs, cmp.Or(cmp.Or(errs...), ctx.Err())
}

// mostNodes returns the size of the largest measured job.
func (b *bench) mostNodes() (nodes int) {
	for _, s := range b.series {
		nodes = max(nodes, s.Nodes)
	}
	return nodes
}

// roundsPerKey is about how often a fit simulates the measurements for each of its keys.
const roundsPerKey = 12

// meter reports progress in rounds, each of which simulates the measurements once.
type meter struct {
	tell             func(float64) // may be nil
	rounds, expected int
}

// show takes the part of the current round that is done. How long a fit takes is not known, so the bar slows down as it passes what was expected.
func (m *meter) show(part float64) {
	done := (float64(m.rounds) + part) / float64(m.expected)
	if m.expected > 1 && done > 0.8 {
		done = 1 - 0.2*0.8/done
	}
	if m.tell != nil {
		m.tell(done)
	}
}
