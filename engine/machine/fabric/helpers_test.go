package fabric_test

import (
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/formats/cabling"
	"github.com/toruscope/toruscope/engine/machine/fabric"
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/support/enginetest"
	"github.com/toruscope/toruscope/engine/support/input"
)

// load reads settings of the scope "topology" and others, which semicolons separate. A leading dot stands for that scope.
func load(t testing.TB, settings string, files input.Files) *config.Config {
	t.Helper()
	text := strings.ReplaceAll("\n"+strings.ReplaceAll(settings, "; ", "\n"), "\n.", "\ntopology.")
	return enginetest.Load(t, config.Source{Name: "test.ini", Text: text, FS: files})
}

func analyse(t testing.TB, settings string, files input.Files) *fabric.Report {
	t.Helper()
	r, err := fabric.Analyse(load(t, settings, files))
	if err != nil {
		t.Fatalf("%s: %v", settings, err)
	}
	return r
}

// shuffled returns the file "f" with the cabling of a graph, in random order.
func shuffled(t testing.TB, switches int, links [][2]int, hosts int, seed uint64) input.Files {
	t.Helper()
	f, _ := cabling.Generate(switches, links, hosts, seed)
	var text strings.Builder
	if err := cabling.Write(&text, f); err != nil {
		t.Fatal(err)
	}
	return input.Files{"f": text.String()}
}

// audit checks routes with none of the code that made or judged them.
type audit struct {
	m        *topology.Machine
	waits    map[routing.Hop]map[routing.Hop]bool
	distance map[topology.Switch][]int32
	lanes    int
	longer   int // routes that are not shortest
	changing int // routes that change lane
}

func audited(t testing.TB, r *fabric.Report) *audit {
	t.Helper()
	m := r.Machine
	a := &audit{m: m, waits: map[routing.Hop]map[routing.Hop]bool{}, distance: map[topology.Switch][]int32{}, lanes: 1}
	for route := range r.Routes() {
		a.add(t, route.Src, route.Dst, route.Hops)
	}
	if m.Nodes() > len(m.Edge()) {
		var hops []routing.Hop
		for pair := range topology.Node(m.Nodes() * m.Nodes()) {
			from, to := pair/topology.Node(m.Nodes()), pair%topology.Node(m.Nodes())
			hops = r.Router.Route(hops[:0], from, to)
			a.add(t, m.Hosts[from].Switch, m.Hosts[to].Switch, hops)
			if got := r.Router.Distance(from, to); got != len(hops) {
				t.Fatalf("nodes %d and %d are %d apart, but their route has %d hops", from, to, got, len(hops))
			}
		}
	}
	if a.lanes > r.Router.Lanes() {
		t.Fatalf("%s uses %d lanes, but asks for %d", r.Routing, a.lanes, r.Router.Lanes())
	}
	return a
}

func (a *audit) add(t testing.TB, from, to topology.Switch, hops []routing.Hop) {
	at := from
	for i, h := range hops {
		if h.Link < a.m.First[at] || h.Link >= a.m.First[at+1] || a.m.To[h.Link] == topology.NoSwitch {
			t.Fatalf("the route from %d to %d breaks at hop %d: %v", from, to, i, hops)
		}
		at, a.lanes = a.m.To[h.Link], max(a.lanes, int(h.Lane)+1)
		if i == 0 {
			continue
		}
		if a.waits[hops[i-1]] == nil {
			a.waits[hops[i-1]] = map[routing.Hop]bool{}
		}
		a.waits[hops[i-1]][h] = true
		if h.Lane != hops[0].Lane {
			a.changing++
		}
	}
	if at != to {
		t.Fatalf("the route from %d to %d ends at %d", from, to, at)
	}
	if a.distance[from] == nil {
		a.distance[from] = a.m.Distances(from)
	}
	if len(hops) > int(a.distance[from][to]) {
		a.longer++
	}
}

// loops reports whether the dependencies have a cycle.
func (a *audit) loops() bool {
	const open, done = 1, 2
	state := map[routing.Hop]int{}
	var visit func(routing.Hop) bool
	visit = func(h routing.Hop) bool {
		state[h] = open
		for next := range a.waits[h] {
			if state[next] == open || state[next] == 0 && visit(next) {
				return true
			}
		}
		state[h] = done
		return false
	}
	for h := range a.waits {
		if state[h] == 0 && visit(h) {
			return true
		}
	}
	return false
}

// closesWithin reports whether some cycle has at most a number of hops.
func (a *audit) closesWithin(hops int) bool {
	for start := range a.waits {
		level := map[routing.Hop]bool{start: true}
		for range hops {
			next := map[routing.Hop]bool{}
			for h := range level {
				for after := range a.waits[h] {
					next[after] = true
				}
			}
			if level = next; level[start] {
				return true
			}
		}
	}
	return false
}

// checkVerdict compares a report's verdict with the audit's, and its cycle with the routes.
func checkVerdict(t testing.TB, name string, r *fabric.Report) *audit {
	t.Helper()
	a := audited(t, r)
	if a.loops() == r.Safe || a.lanes != r.Lanes {
		t.Errorf("%s: the verdict is %q, but the routes take %d lanes, and loop: %v", name, r.Judgement(), a.lanes, a.loops())
	}
	cycle := r.Verdict.Cycle
	for i, h := range cycle {
		if !a.waits[h][cycle[(i+1)%len(cycle)]] {
			t.Errorf("%s: no route makes hop %d of the loop wait for the next", name, i)
		}
	}
	if len(r.Machine.Edge()) == r.Switches && a.closesWithin(len(cycle)-1) {
		t.Errorf("%s: there is a loop of fewer than %d hops", name, len(cycle))
	}
	return a
}

// checkLASH returns the lanes of a LASH routing that keeps all its promises.
func checkLASH(t testing.TB, name string, r *fabric.Report) int {
	t.Helper()
	if a := checkVerdict(t, name, r); r.Routing != fabric.LASH || !r.Safe || a.longer+a.changing > 0 {
		t.Errorf("%s: %s %d routes are not shortest, and %d change lane", name, r.Judgement(), a.longer, a.changing)
	}
	return r.Lanes
}
