package flow

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim/event"
	"github.com/toruscope/toruscope/engine/units"
)

type transfer struct {
	at       units.Time
	from, to topology.NIC
	bytes    units.Bytes
}

// torus returns a network whose links carry 1 GB/s, times the dimension's redundancy if that is given.
func torus(spec Spec, shape []int, redundant ...int) *Network {
	if redundant == nil {
		redundant = slices.Repeat([]int{1}, len(shape))
	}
	grid := &topology.Grid{Shape: shape, Wrap: slices.Repeat([]bool{true}, len(shape))}
	m := topology.NewGrid(topology.Torus, grid, topology.GridCabling{Bandwidth: 1e9, Redundant: redundant, Ejection: 1, Concentration: 1})
	return New(m, routing.NewDimensionOrder(m), spec)
}

// play returns the time at which each transfer ends, and its account of that time.
func play(n *Network, transfers []transfer) ([]units.Time, []Arrival) {
	for id, t := range transfers {
		n.Start(t.at, routing.Flow{From: t.from, To: t.to}, t.bytes, ID(id))
	}
	ends, arrivals := make([]units.Time, len(transfers)), make([]Arrival, len(transfers))
	for n.Next() != event.Never {
		for _, a := range n.Advance() {
			ends[a.ID], arrivals[a.ID] = n.Now(), a
		}
	}
	return ends, arrivals
}

func near(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance*want }

// The sets and their times were recorded from SimGrid 3.32, which adds 16 bytes to each message.
func TestFlowSetsMatchSimGrid(t *testing.T) {
	data, err := os.ReadFile("testdata/flowsets.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var set struct {
			Torus    string
			Flows    [][3]int
			Arrivals []float64 `json:"arrival_seconds"`
		}
		if err := json.Unmarshal([]byte(line), &set); err != nil {
			t.Fatal(err)
		}
		var shape []int
		for side := range strings.SplitSeq(set.Torus, "x") {
			k, _ := strconv.Atoi(side)
			shape = append(shape, k)
		}
		var transfers []transfer
		for _, f := range set.Flows {
			transfers = append(transfers, transfer{0, topology.NIC(f[0]), topology.NIC(f[1]), units.Bytes(f[2] + 16)})
		}
		ends, _ := play(torus(Spec{}, shape), transfers)
		for i, want := range set.Arrivals {
			if !near(ends[i].Seconds(), want, 1e-6) {
				t.Errorf("%s, flow %v: ends at %v, want %g s", set.Torus, set.Flows[i], ends[i], want)
			}
		}
	}
}

// naiveEnds is the definition of the model: at every event, fill all the resources again from nothing.
func naiveEnds(p *resourceMap, transfers []transfer) []float64 {
	flows, begins := make([]flow, len(transfers)), make([]float64, len(transfers))
	p.flows.Items = flows
	for i, t := range transfers {
		p.route(&flows[i], routing.Flow{From: t.from, To: t.to}, t.bytes)
		begins[i] = float64(t.at + flows[i].latency)
		flows[i].left = float64(t.bytes)
	}
	ends := slices.Repeat([]float64{-1}, len(flows))
	for now := 0.0; slices.Contains(ends, -1); {
		var active []*flow
		step := math.Inf(1)
		for i := range flows {
			if begins[i] > now+1 {
				step = min(step, begins[i]-now)
			} else if ends[i] < 0 {
				active = append(active, &flows[i])
			}
		}
		naiveFill(p, active)
		for _, f := range active {
			step = min(step, f.left/f.rate)
		}
		now += step
		for _, f := range active {
			f.left -= f.rate * step
		}
		for i := range flows {
			if ends[i] < 0 && flows[i].left < 1e-6 {
				ends[i] = now
			}
		}
	}
	return ends
}

func naiveFill(p *resourceMap, active []*flow) {
	spare := map[int32]float64{}
	for _, f := range active {
		for _, u := range p.uses[f.first : f.first+f.length] {
			spare[u.resource] = p.capacity[u.resource]
		}
	}
	for rising := slices.Clone(active); len(rising) > 0; {
		count := map[int32]float64{}
		for _, f := range rising {
			for _, u := range p.uses[f.first : f.first+f.length] {
				count[u.resource]++
			}
		}
		slowest := 0
		for i, f := range rising {
			f.rate = f.ceiling
			for _, u := range p.uses[f.first : f.first+f.length] {
				f.rate = min(f.rate, spare[u.resource]/count[u.resource])
			}
			if f.rate < rising[slowest].rate {
				slowest = i
			}
		}
		f := rising[slowest]
		for _, u := range p.uses[f.first : f.first+f.length] {
			spare[u.resource] -= f.rate
		}
		rising = slices.Delete(rising, slowest, slowest+1)
	}
}

func randomSpec(r *rand.Rand) Spec {
	maybe := func() units.Bandwidth { return []units.Bandwidth{0, 0, 1e9, 0.7e9, 2.5e9}[r.IntN(5)] }
	return Spec{
		HopLatency:    units.Time(r.IntN(2)) * units.Microsecond,
		Injection:     End{Bandwidth: maybe(), Ports: 1 + r.IntN(3)},
		Ejection:      End{Bandwidth: maybe(), Ports: 1 + r.IntN(3)},
		HostCables:    r.IntN(4) == 0,
		HalfDuplex:    r.IntN(4) == 0,
		NodeBandwidth: maybe(), SwitchBandwidth: maybe(),
		Loopback: Loopback{Bandwidth: 3e9, Total: maybe()},
	}
}

func TestRandomSetsMatchNaiveSolver(t *testing.T) {
	trials := 300
	if testing.Short() {
		trials = 40
	}
	for seed := range trials {
		r := rand.New(rand.NewPCG(uint64(seed), 1))
		spec := randomSpec(r)
		shape, redundant := []int{2 + r.IntN(6), 1 + r.IntN(4)}, []int{1 + r.IntN(2), 1 + r.IntN(2)}
		grain := []int{1, 25_000}[seed%2] // round numbers make ties, which are the hard case
		transfers := make([]transfer, 2+r.IntN(40))
		for i := range transfers {
			node := func() topology.NIC { return topology.NIC(r.IntN(shape[0] * shape[1])) }
			at := units.Time(r.IntN(200_000)/grain*grain) * units.Nanosecond
			transfers[i] = transfer{at, node(), node(), units.Bytes((1 + r.IntN(100_000)/grain) * grain)}
		}
		want := naiveEnds(&torus(spec, shape, redundant...).resourceMap, transfers)
		got, _ := play(torus(spec, shape, redundant...), transfers)
		for i := range got {
			if !near(float64(got[i]), want[i], 1e-6) {
				t.Fatalf("seed %d, transfer %d: ends at tick %d, want %.0f", seed, i, got[i], want[i])
			}
		}
	}
}

func TestLimits(t *testing.T) {
	const mb = 1_000_000
	fanOut := []transfer{{0, 0, 1, mb}, {0, 0, 4, mb}, {0, 0, 5, mb}, {0, 0, 20, mb}}
	exchange := []transfer{{0, 0, 1, mb}, {0, 1, 0, mb}}
	inside := []transfer{{0, 3, 3, mb}, {0, 3, 3, mb}}
	for name, c := range map[string]struct {
		spec      Spec
		transfers []transfer
		ms        float64
		limit     Limit
	}{
		"all links at once":   {Spec{}, fanOut, 1, Link},
		"one port":            {Spec{Injection: End{Bandwidth: 0.5e9}}, fanOut, 8, Injection},
		"two ports":           {Spec{Injection: End{Bandwidth: 0.5e9, Ports: 2}}, fanOut, 4, Injection},
		"a flow has one port": {Spec{Ejection: End{Bandwidth: 0.5e9, Ports: 6}}, fanOut, 2, Ejection},
		"host cable":          {Spec{HostCables: true}, fanOut, 4, Link},
		"full duplex":         {Spec{}, exchange, 1, Link},
		"half duplex":         {Spec{HalfDuplex: true}, exchange, 2, Link},
		"node":                {Spec{NodeBandwidth: 0.5e9}, exchange, 4, Node},
		"passing a switch":    {Spec{SwitchBandwidth: 0.5e9}, []transfer{{0, 0, 2, mb}, {0, 1, 6, mb}}, 4, Switch},
		"loopback":            {Spec{Loopback: Loopback{Bandwidth: 2e9}}, inside, 0.5, LoopbackFlow},
		"shared loopback":     {Spec{Loopback: Loopback{Bandwidth: 2e9, Total: 1e9}}, inside, 2, LoopbackTotal},
	} {
		ends, arrivals := play(torus(c.spec, []int{5, 5}), c.transfers)
		if got := slices.Max(ends).Seconds() * 1e3; !near(got, c.ms, 1e-9) || arrivals[0].Limit != c.limit {
			t.Errorf("%s: %g ms under limit %d, want %g under %d", name, got, arrivals[0].Limit, c.ms, c.limit)
		}
	}
}

func TestTimeIsAccountedFor(t *testing.T) {
	n := torus(Spec{HopLatency: units.Microsecond}, []int{7})
	ends, arrivals := play(n, []transfer{{0, 0, 2, 1000}, {units.Microsecond, 1, 2, 3000}, {0, 4, 5, 0}})
	us := units.Microsecond
	want := []Arrival{{ID: 0, Latency: 2 * us, Drain: us, Contention: us}, {ID: 1, Latency: us, Drain: 3 * us, Contention: us}, {ID: 2, Latency: us}}
	if !slices.Equal(arrivals, want) || !slices.Equal(ends, []units.Time{4 * us, 6 * us, us}) {
		t.Errorf("arrivals %v at %v", arrivals, ends)
	}
	loads := n.Loads()
	links, injected, ejected := loads.Links, loads.Injected, loads.Ejected
	if links.Bytes[0] != 1000 || links.Bytes[2] != 4000 || injected.Bytes[1] != 3000 || ejected.Bytes[2] != 4000 {
		t.Errorf("bytes: links %v, injected %v, ejected %v", links.Bytes, injected.Bytes, ejected.Bytes)
	}
	if links.Queue[0] != 0 || !near(links.Queue[2], 2e-6, 1e-9) {
		t.Errorf("queueing %v, want 2 µs on the shared link alone", links.Queue)
	}
}

func TestRoutesThatServeAgainAreCounted(t *testing.T) {
	n := torus(Spec{}, []int{7})
	for _, to := range []topology.NIC{1, 1, 2, 0, 1} {
		n.SetTimer(n.Now(), event.Wake, 0, -1)
		n.Start(n.Now(), routing.Flow{To: to}, 100, 0)
		for n.Next() != event.Never {
			n.Advance()
		}
	}
	if loads := n.Loads(); loads.Links.Bytes[0] != 400 || loads.Links.Bytes[2] != 100 || loads.Ejected.Bytes[1] != 300 || n.Now() != 400*units.Nanosecond {
		t.Errorf("%+v at %v", loads, n.Now())
	}
}

// Each round's routes are twice as long as the last's, so all runs are outgrown again and again.
func TestOutgrownRunsAreNotKept(t *testing.T) {
	const nodes = 256
	n := torus(Spec{}, []int{nodes})
	for hops := 1; hops < nodes/2; hops *= 2 {
		var round []transfer
		for from := range nodes {
			round = append(round, transfer{n.Now(), topology.NIC(from), topology.NIC((from + hops) % nodes), 1000})
		}
		start := n.Now()
		if ends, _ := play(n, round); !near(float64(slices.Max(ends)-start), float64(hops)*float64(units.Microsecond), 1e-9) {
			t.Fatalf("a shift by %d takes %v", hops, slices.Max(ends)-start)
		}
	}
	if inUse := nodes * nodes / 4; cap(n.uses) > 2*inUse || cap(n.members) > 2*inUse {
		t.Errorf("room for %d uses and %d members, for %d hops", cap(n.uses), cap(n.members), inUse)
	}
}

func TestTimePastTheLimitDoesNotWrap(t *testing.T) {
	huge := transfer{units.MaxTime, 0, 3, math.MaxInt64 / 4}
	ends, _ := play(torus(Spec{HopLatency: units.MaxTime}, []int{7}), []transfer{huge, huge, {0, 0, 1, 1 << 50}})
	if slices.Min(ends) <= units.MaxTime {
		t.Errorf("ends at %v", ends)
	}
}

// allToAll has sizes and starts that differ, so that no two events tie.
func allToAll(nodes int) []transfer {
	r := rand.New(rand.NewPCG(1, 2))
	var transfers []transfer
	for from := range nodes {
		for i := 1; i < nodes; i++ {
			at := units.Time(i)*100*units.Nanosecond + units.Time(r.IntN(1e8))
			transfers = append(transfers, transfer{at, topology.NIC(from), topology.NIC((from + i) % nodes), units.Bytes(60_000 + r.IntN(9000))})
		}
	}
	return transfers
}

func TestDenseTrafficStaysWithinTolerance(t *testing.T) {
	transfers := allToAll(36)
	exact, paced := torus(Spec{}, []int{6, 6}), torus(Spec{Tolerance: 0.01}, []int{6, 6})
	paced.budget = -1 << 40 // as far over budget as a large run gets
	want, _ := play(exact, transfers)
	got, _ := play(paced, transfers)
	if exact.Slack() != 0 || paced.Slack() == 0 || paced.rising >= exact.rising {
		t.Fatalf("slack %g and %g; marks %d and %d", exact.Slack(), paced.Slack(), exact.rising, paced.rising)
	}
	if last, best := slices.Max(got), slices.Max(want); !near(float64(last), float64(best), 2*paced.Slack()) {
		t.Errorf("ends at %v, and exactly at %v, with a slack of %g", last, best, paced.Slack())
	}
}

func BenchmarkAllToAllAtOnce(b *testing.B) {
	for _, k := range []int{4, 6, 8} {
		transfers := allToAll(k * k * k)
		b.Run(fmt.Sprint(k*k*k), func(b *testing.B) {
			for b.Loop() {
				play(torus(Spec{HopLatency: 100 * units.Nanosecond, Tolerance: 0.01}, []int{k, k, k}), transfers)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(transfers)), "ns/flow")
		})
	}
}

func TestAnEmptiedQueueForgetsItsKeys(t *testing.T) {
	var q queue
	q.prepare()
	r := rand.New(rand.NewPCG(3, 4))
	for round := range 20 {
		keys := make([]int64, 1+r.IntN(2000))
		for i := range keys {
			keys[i] = r.Int64N(700)
			q.push(keys[i], int32(i))
		}
		for _, want := range slices.Sorted(slices.Values(keys))[:len(keys)/2] {
			if least, item := q.least(), q.pop(); least != want || keys[item] != want {
				t.Fatalf("round %d: took key %d as %d, want %d", round, keys[item], least, want)
			}
		}
		q.empty()
	}
}
