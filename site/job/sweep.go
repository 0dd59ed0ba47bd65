package job

import (
	"context"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/study/sweep"
	"github.com/toruscope/toruscope/engine/study/tune"
)

// With is the input of a job that needs an experiment and one thing more.
type With[T any] struct {
	Source Source
	Value  T
}

// onBase defines a job that runs variations of its source.
func onBase[In, Out any](name string, work func(context.Context, *engine.Base, In) (Out, error)) Kind[With[In], Out] {
	return Define(name, func(ctx context.Context, in With[In], _ func(float64)) (out Out, err error) {
		cfg, err := in.Source.Load()
		if err != nil {
			return out, err
		}
		return work(ctx, engine.NewBase(cfg), in.Value)
	})
}

// PlanSweep lays out the points of axes, each "key=values".
var PlanSweep = onBase("plan sweep", func(_ context.Context, base *engine.Base, texts []string) (*sweep.Sweep, error) {
	axes, err := sweep.ParseAxes(texts...)
	if err != nil {
		return nil, err
	}
	return sweep.New(base.Config, axes)
})

// RunSweep runs a sweep that holds a few of another's points.
var RunSweep = onBase("run sweep", func(ctx context.Context, base *engine.Base, part sweep.Sweep) (rows []sweep.Row, err error) {
	err = sweep.Each(ctx, part.Points, 1, sweep.NewRunner(base, part.Keys).Run, func(row sweep.Row) error {
		rows = append(rows, row)
		return nil
	})
	return rows, err
})

// PlanTuning lays out the points of a tuning.
var PlanTuning = onBase("plan tuning", func(_ context.Context, base *engine.Base, r tune.Request) (*tune.Plan, error) {
	return tune.NewPlan(base, r)
})

// Tune measures one point of a tuning.
var Tune = onBase("tune", tune.Measure)
