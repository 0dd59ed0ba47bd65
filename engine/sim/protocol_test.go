package sim_test

import (
	"math"
	"slices"
	"testing"

	"github.com/toruscope/toruscope/engine/sim"
	"github.com/toruscope/toruscope/engine/units"
)

// With large messages that share no link, little but the links' rate is left for the models to differ in.
func TestEachProtocolRunsOverEachModel(t *testing.T) {
	for _, protocol := range []sim.Protocol{sim.Handshake, sim.SingleTransfer} {
		for _, model := range sim.Models() {
			for _, keys := range [][]string{nil, {"node.app1.mpi.software_ack=false"}, {"workload.ppn=2"}, {"mpi.rendezvous_latency=1us"}} {
				in := setUp(t, "defaults = bare\ntopology.geometry = [5]\nswitch.link.bandwidth = 1GB/s\nswitch.name = "+string(model.Name), keys...)
				in.Protocol = protocol
				ranks := len(in.NodeOf)
				o := run(t, in, pattern("shift", ranks, 1_000_000, 1))
				if took := slices.Max(o.Finish); math.Abs(float64(took)/float64(units.Millisecond)-1) > 0.02 || o.Wire[model.Name].Bytes < 5_000_000 {
					t.Errorf("protocol %d over %s with %v: %v, and the traffic %v", protocol, model.Name, keys, took, o.Wire)
				}
			}
		}
	}
}
