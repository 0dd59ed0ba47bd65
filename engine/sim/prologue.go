package sim

import (
	"context"

	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Prologue is a program that has ended long before a run. All that it leaves is the turns of the switches that spray packets.
type Prologue struct {
	Program program.Program
	NodeOf  []topology.Node // by rank
}

// runPrologue returns the state in which the prologue leaves the routers, or nil if they have none that lasts.
func runPrologue(ctx context.Context, in Input) (network.Turns, error) {
	if _, sprays := in.Router.(routing.Sprayer); !sprays || in.Prologue == nil {
		return nil, nil
	}
	before := Input{
		Config: in.Config, Machine: in.Machine, Router: in.Router, LevelRouters: in.LevelRouters, Jobs: in.Jobs,
		Program: in.Prologue.Program, NodeOf: in.Prologue.NodeOf, turns: network.Turns{}, Hops: in.Hops,
	}
	_, err := Run(ctx, before)
	return before.turns, err
}
