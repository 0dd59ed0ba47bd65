package explain

import (
	"github.com/toruscope/toruscope/engine/sim"
	"github.com/toruscope/toruscope/engine/sim/network"
)

func (run Run) model() network.Model { return sim.ModelOf(run.Config) }

// limits returns those of the network model, on the ways that the run's transfers took.
func (run Run) limits() network.Limits {
	carried := network.Carried{}
	for _, t := range run.traffic {
		cargo := carried[t.network]
		if cargo.Transfers += t.Messages; t.leg == sim.Data {
			cargo.Payloads, cargo.Smallest = t.Traffic, t.smallest
		}
		carried[t.network] = cargo
	}
	return run.model().Limits(run.Config, carried)
}

// madeNoPackets says whether the model is one of packets, and every transfer was too small to become any.
func (run Run) madeNoPackets() bool {
	model := run.model()
	return model.Packets && run.Result.Summary.Networks[model.Name].Messages == 0
}
