package sim_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/sim"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// On this ring 1000 bytes take 1 µs, and a hop 1 µs more.
const flowRing = `defaults = bare
switch.name = flow
topology.geometry = [4]
switch.link.bandwidth = 1GB/s
switch.link.latency = 1us`

// ledger sums the time that ranks and transfers owe to each cause.
type ledger struct {
	sim.NopObserver
	owed map[network.Cause]units.Time
}

func (l ledger) Busy(_ program.Rank, from, to units.Time, cause network.Cause) {
	l.owed[cause] += to - from
}

func (l ledger) Arrived(t *sim.Transfer) {
	for _, part := range t.Parts {
		l.owed[part.Cause] += part.Time
	}
}

func TestFlowProtocol(t *testing.T) {
	one := func(size units.Bytes) script { return script{{{send(1, size)}}, {{recv(0)}}, nil, nil} }
	exchange := func() script { return script{{{recv(1), send(1, 1000)}}, {{recv(0), send(0, 1000)}}, nil, nil} }
	// Rank 1 is held for 6 µs by a message from rank 2 before it asks for that of rank 0.
	late := func() script { return script{{{send(1, 1000)}}, {{recv(2)}, {recv(0)}}, {{send(1, 5000)}}, nil} }
	const curve = "curve=[1000:5us, 3000:9us]"
	for _, c := range []struct {
		keys             string // under switch.flow
		script           script
		sender, receiver float64 // µs
		cause            network.Cause
		owed             float64
	}{
		{"", one(1000), 2, 2, "switch.link.bandwidth", 1},
		{"envelope=500", one(1000), 2.5, 2.5, "switch.link.latency", 1},
		{"eager_limit=1000", one(1000), 0, 2, network.Contention, 0},
		{"eager_limit=999; rendezvous_latency=3us", one(1000), 5, 5, "mpi.rendezvous_latency", 3},
		{"", late(), 8, 8, network.Contention, 0},
		{"eager_limit=1000", late(), 0, 6, network.Contention, 0},
		{"eager_limit=1000; eager_bandwidth=0.5GB/s", one(1000), 2, 6, "mpi.eager_bandwidth", 4},
		{"send_overhead=3us; receive_overhead=4us", one(1000), 5, 9, "mpi.receive_overhead", 4},
		{"eager_limit=1000; peer_overhead=9us", exchange(), 2, 2, "mpi.peer_overhead", 0},
		{"eager_limit=1000; peer_overhead=9us", late(), 0, 15, "mpi.peer_overhead", 9},
		{curve, one(2000), 7, 7, "mpi.curve", 4},
		{curve, one(9000), 15, 15, "mpi.curve", 5},
		{curve + "; eager_limit=1000; send_overhead=1us; receive_overhead=1us", one(1000), 1, 5, "mpi.curve", 1},
		{"duplex=half", exchange(), 3, 3, network.Contention, 2},
	} {
		var keys []string
		for key := range strings.SplitSeq(c.keys, "; ") {
			if key != "" {
				keys = append(keys, "switch.flow."+key)
			}
		}
		in, l := setUp(t, flowRing, keys...), ledger{owed: map[network.Cause]units.Time{}}
		in.Observers = []sim.Observer{l}
		out := run(t, in, c.script)
		want := []float64{c.sender, c.receiver, c.owed}
		for i, got := range []units.Time{out.Finish[0], out.Finish[1], l.owed[c.cause]} {
			if math.Abs(got.Seconds()*1e6-want[i]) > 1e-5 {
				t.Errorf("%s: ranks end at %v, with %v owed; want %v µs, the last to %s", c.keys, out.Finish[:2], l.owed, want, c.cause)
				break
			}
		}
	}
}

func TestFlowPortsAndHostCables(t *testing.T) {
	for settings, want := range map[string][2]float64{ // µs for rank 0 to send to both its neighbours, and to hear from both
		"":                           {2, 2},
		"node.nic.injection.ports=1": {3, 3},
		"node.nic.injection.ports=2": {2, 2},
		"node.nic.injection.ports=2 node.nic.ejection.ports=1":                {2, 3},
		"node.nic.injection.bandwidth=0.5GB/s node.nic.injection.latency=1us": {6, 6},
		"topology.name=star": {4, 4},
	} {
		out := script{{{send(1, 1000), send(3, 1000)}}, {{recv(0)}}, nil, {{recv(0)}}}
		in := script{{{recv(1), recv(3)}}, {{send(0, 1000)}}, nil, {{send(0, 1000)}}}
		for i, s := range []script{out, in} {
			if got := run(t, setUp(t, flowRing+"\nworkload.ranks = 4", strings.Fields(settings)...), s).Finish[0]; !agrees(got, want[i]*1e-6) {
				t.Errorf("%q, pattern %d: %v, want %g µs", settings, i, got, want[i])
			}
		}
	}
}

// The sender that is first in the order of ranks is last in time.
func TestFlowWildcardTakesTheEarliestSend(t *testing.T) {
	anyone := recv(int(program.AnySource))
	s := script{{{send(3, 0), send(3, 0), send(1, 0)}}, {{anyone}, {recv(0)}}, {{send(1, 0)}}, {{recv(0), recv(0)}}}
	out := run(t, setUp(t, flowRing, "switch.flow.eager_limit=1", "switch.flow.send_overhead=10us"), s)
	if got := out.Finish[1]; !agrees(got, 31e-6) {
		t.Errorf("rank 1 ends at %v, want 31us", got)
	}
}

func TestFlowRunsThatCannotEnd(t *testing.T) {
	in := setUp(t, flowRing)
	in.Program = script{{{send(1, 8)}, {recv(1)}}, {{send(0, 8)}, {recv(0)}}, nil, nil}
	if _, err := sim.Run(context.Background(), in); err == nil || !strings.Contains(err.Error(), "rank 0 waits to send 8 B to rank 1") {
		t.Errorf("two blocking sends: %v", err)
	}
	in.Program = pattern("incast", 4, 400e9, 0)
	if _, err := sim.Run(context.Background(), in); !errors.Is(err, sim.ErrOverflow) {
		t.Errorf("800 s of traffic: %v", err)
	}
}
