package job

import (
	"context"

	"github.com/toruscope/toruscope/engine/machine/fabric"
)

// Fabric analyses the machine and its routing. It needs no run, so it also serves a fabric that deadlocks or has no hosts.
var Fabric = Define("fabric", func(_ context.Context, s Source, _ func(float64)) (*fabric.Report, error) {
	cfg, err := s.Load()
	if err != nil {
		return nil, err
	}
	return fabric.Analyse(cfg)
})
