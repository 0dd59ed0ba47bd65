package snappr

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/machine/fabric"
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim/event"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
)

func randomMachine(rng *rand.Rand) string {
	text := "switch.name = snappr\ndefaults = bare\n"
	for _, key := range [][]string{
		{"topology.name", "torus\ntopology.geometry = [5,3]", "mesh\ntopology.geometry = [4,3]", "fat_tree", "dragonfly"},
		{"switch.qos_levels", "1", "1", "2"},
		{"switch.link.bandwidth", "1GB/s", "10GB/s"},
		{"switch.link.latency", "30ns", "100ns", "1us"},
		{"switch.link.flit_size", "0", "16"},
		{"switch.link.arbitrator", "fifo", "fifo", "wrr"},
		{"switch.credits", "4096", "10KB", "64KB"},
		{"node.nic.mtu", "256", "1024"},
		{"node.nic.credits", "2048", "5000", "64KB"},
		{"node.nic.buffer", "3000", "4MB"},
		{"node.nic.queue", "fifo", "round_robin"},
		{"node.nic.injection.bandwidth", "5GB/s", "10GB/s"},
	} {
		text += key[0] + " = " + key[1+rng.IntN(len(key)-1)] + "\n"
	}
	return text
}

// arrivals returns when each of some transfers arrives. Their IDs count from 0.
func arrivals(t *testing.T, text string, stepwise bool, traffic func(nodes, levels int) []network.Transfer) []units.Time {
	t.Helper()
	c, err := config.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	f, err := fabric.Build(c)
	if err != nil {
		t.Fatal(err)
	}
	var n *Network
	transfers := traffic(f.Machine.Nodes(), c.Snappr.Switch.Levels)
	times := make([]units.Time, len(transfers))
	setup := network.Setup{Config: c, Machine: f.Machine, Router: f.Router}
	setup.Handlers[event.Arrival] = func(e *event.Event) { times[e.Ref] = e.At }
	setup.Handlers[event.Wake] = func(e *event.Event) {
		sent := transfers[e.Ref]
		sent.ID, sent.Now, sent.During, sent.Flow = e.Ref, e.At, e.Channel, routing.Flow{From: topology.NIC(sent.From), To: topology.NIC(sent.To)}
		n.Send(&sent)
	}
	if n, err = newNetwork(setup, stepwise); err != nil {
		t.Fatal(err)
	}
	for i, sent := range transfers {
		n.Queue.SetTimer(sent.At, event.Wake, event.Site(sent.From), int32(i))
	}
	for n.Queue.Next() != event.Never {
		n.Run()
	}
	if stall := n.Stall(); stall != nil {
		t.Fatalf("%s\n%s", stall.Reason, text)
	}
	return times
}

func TestShortCutsChangeNoTime(t *testing.T) {
	machines := rand.New(rand.NewPCG(16, 1))
	for seed := range uint64(150) {
		text := randomMachine(machines)
		traffic := func(nodes, levels int) (all []network.Transfer) {
			rng := rand.New(rand.NewPCG(seed, 2))
			for range 200 {
				from := rng.IntN(nodes)
				all = append(all, network.Transfer{
					From: topology.Node(from), To: topology.Node((from + 1 + rng.IntN(nodes-1)) % nodes), Level: network.Level(rng.IntN(levels)),
					Bytes: units.Bytes(1024 * (1 + rng.IntN(12)) / (1 + rng.IntN(3))), At: units.Time(rng.IntN(8)) * units.Microsecond, // few times, for many ties
				})
			}
			return all
		}
		if !slices.Equal(arrivals(t, text, false, traffic), arrivals(t, text, true, traffic)) {
			t.Errorf("traffic %d has other times with short cuts\n%s", seed, text)
		}
	}
}

// Two nodes send 1 MB each to a third over links of 1 GB/s, on levels 0 and 1. The first to finish shows its share of the last link.
func TestLevelsShareALinkAsTheirWeightsSay(t *testing.T) {
	const star = "switch.name = snappr\ntopology.name = star\ntopology.concentration = 3\nswitch.link.bandwidth = 1GB/s\nswitch.qos_levels = 2\n"
	for settings, want := range map[string][2]float64{ // milliseconds
		"fifo": {2, 2},
		"wrr\nswitch.link.qos_weights = [0.75,0.25]":                                 {1.33, 2},
		"wrr\nswitch.link.qos_priorities = [0,1]":                                    {2, 1},
		"wrr\nswitch.link.qos_weights = [0.2,1]\nswitch.link.qos_types = [max,none]": {2, 1.25},
	} {
		times := arrivals(t, star+"switch.link.arbitrator = "+settings, false, func(int, int) []network.Transfer {
			return []network.Transfer{{From: 0, To: 2, Bytes: 1e6}, {From: 1, To: 2, Bytes: 1e6, Level: 1}}
		})
		for level, at := range times {
			if got := at.Seconds() * 1e3; math.Abs(got/want[level]-1) > 0.03 {
				t.Errorf("%q: level %d ends after %.2f ms, want %.2f", settings, level, got, want[level])
			}
		}
	}
}

func TestListsMustFitTheLanes(t *testing.T) {
	for settings, want := range map[string]string{
		"switch.vl_credits = [8KB]":                              "switch.vl_credits needs a value for each lane, of which these ports have 2, and has 1",
		"node.nic.qos_credits = [8KB,8KB]":                       "node.nic.qos_credits needs a value for each level",
		"switch.arbitrator = wrr\nswitch.link.qos_weights = [0]": "switch.link.qos_weights has a weight of 0",
	} {
		c, err := config.Parse("switch.name = snappr\n" + settings)
		if err != nil {
			t.Fatal(err)
		}
		f, err := fabric.Build(c)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := New(network.Setup{Config: c, Machine: f.Machine, Router: f.Router}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", settings, err, want)
		}
	}
}
