package job

import (
	"context"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/observe/explain"
)

// Explain runs an experiment again while recording its critical path, which the first run is spared.
var Explain = Define("explain", func(ctx context.Context, s Source, progress func(float64)) (*explain.Report, error) {
	x, err := s.Prepare()
	if err != nil {
		return nil, err
	}
	_, report, err := x.Explain(ctx, engine.Options{Progress: progress})
	return report, err
})
