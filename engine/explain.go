package engine

import (
	"context"
	"slices"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/observe/explain"
	"github.com/toruscope/toruscope/engine/result"
)

// Explain simulates the experiment, and also says where its time went.
func (x *Experiment) Explain(ctx context.Context, o Options) (*result.Result, *explain.Report, error) {
	if x.Workload.Load != nil {
		return x.explainLatency(ctx, o)
	}
	recorder := explain.NewRecorder()
	o.Observers = append(slices.Clip(o.Observers), recorder)
	r, err := x.Run(ctx, o)
	if err != nil {
		return nil, nil, err
	}
	if r.Summary.Stopped {
		return nil, nil, x.Config.Locate(diag.KeyErrorf("stop_time", "a run that stop_time cuts short has no critical path").Advise("remove that key"))
	}
	return r, explain.Explain(explain.Run{Config: x.Config, Workload: x.Workload, Result: r, Recorder: recorder}), nil
}

func (x *Experiment) explainLatency(ctx context.Context, o Options) (*result.Result, *explain.Report, error) {
	recorder := &explain.LatencyRecorder{Load: x.Workload.Load}
	o.Observers = append(slices.Clip(o.Observers), recorder)
	r, err := x.Run(ctx, o)
	if err != nil {
		return nil, nil, err
	}
	return r, recorder.Explain(explain.Run{Config: x.Config, Workload: x.Workload, Result: r}), nil
}
