package sim_test

import (
	"encoding/csv"
	"encoding/json"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/formats/goal"
	"github.com/toruscope/toruscope/engine/machine/fabric"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim"
	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/engine/support/reftest"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/graph"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// setUp returns the machine of a config with its ranks placed in blocks, and no program.
func setUp(tb testing.TB, text string, overrides ...string) sim.Input {
	tb.Helper()
	cfg, err := config.Parse(text, overrides...)
	if err != nil {
		tb.Fatal(err)
	}
	f, err := fabric.Build(cfg)
	if err != nil {
		tb.Fatal(err)
	}
	ranks, ppn := cfg.Workload.Ranks, max(cfg.Workload.PPN, 1)
	if ranks == 0 {
		ranks = f.Machine.Nodes() * ppn
	}
	in := sim.Input{Config: cfg, Machine: f.Machine, Router: f.Router, Hops: f.LogPHops, Jobs: []sim.Job{{Ranks: ranks, MPI: cfg.Apps[0].MPI}}}
	for r := range ranks {
		in.NodeOf = append(in.NodeOf, topology.Node(r/ppn))
	}
	return in
}

func run(tb testing.TB, in sim.Input, p program.Program) *sim.Outcome {
	tb.Helper()
	in.Program = p
	o, err := sim.Run(tb.Context(), in)
	if err != nil {
		tb.Fatal(err)
	}
	return o
}

// agrees holds a time to a part in 1e9, which is all the digits that the references print less a few.
func agrees(got units.Time, want float64) bool { return math.Abs(got.Seconds()-want) <= 1e-9*want }

func TestRandomRunsOfSSTMacro(t *testing.T) {
	checkRuns(t, reftest.Read(t, "sst-macro", "random.jsonl.gz"), 1600)
}

// The runs in testdata were measured with sstmac 16.0.0 too. They vary what the shared ones hold fixed:
// shapes, latencies down to 0, memory channels, mixed arbitrators, pinning, and the limits of the protocols.
func TestVariedRunsOfSSTMacro(t *testing.T) {
	text, err := input.Read(os.DirFS("testdata"), "varied.jsonl.gz")
	if err != nil {
		t.Fatal(err)
	}
	checkRuns(t, text, 600)
}

func TestSnapprAndSculpinRunsOfSSTMacro(t *testing.T) {
	checkRuns(t, reftest.Read(t, "sst-macro", "more", "models.jsonl.gz"), 350)
}

// Those in testdata are a part of them, with every feature.
func TestSomeSnapprAndSculpinRuns(t *testing.T) {
	text, err := input.Read(os.DirFS("testdata"), "models.jsonl.gz")
	if err != nil {
		t.Fatal(err)
	}
	checkRuns(t, text, 50)
}

func checkRuns(t *testing.T, jsonl string, cases int) {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(jsonl), "\n")
	if len(lines) != cases {
		t.Fatalf("%d cases, want %d", len(lines), cases)
	}
	if testing.Short() {
		lines = lines[:min(200, cases)]
	}
	for i, line := range lines {
		var c struct {
			Config  string
			Seconds float64
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		in := setUp(t, c.Config)
		if in.Config.KeepsSSTQuirks() {
			addStartUp(t, &in)
		}
		size, _ := strconv.Atoi(in.Config.Text("node.app1.bytes"))
		shift, _ := strconv.Atoi(in.Config.Text("node.app1.shift"))
		o := run(t, in, pattern(in.Config.Text("node.app1.pattern"), len(in.NodeOf), units.Bytes(size), shift))
		if got := slices.Max(o.Finish); !agrees(got, c.Seconds) {
			t.Errorf("line %d: got %.12e s, want %.12e", i+1, got.Seconds(), c.Seconds)
		}
	}
}

// addStartUp has the job launch and MPI_Init run first, as they did in sstmac.
func addStartUp(t *testing.T, in *sim.Input) {
	t.Helper()
	x, err := engine.Prepare(in.Config)
	if err != nil {
		t.Fatal(err)
	}
	if before := x.Workload.StartUp(in.Config); before != nil {
		in.Prologue = &sim.Prologue{Program: before.NewProgram(), NodeOf: before.NodeOf}
	}
}

func table(t *testing.T, name string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(reftest.Read(t, "sst-macro", name))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows[1:]
}

func TestEveryRankOfTheTorusCasesOfSSTMacro(t *testing.T) {
	want := map[string][]float64{}
	for _, row := range table(t, "rank_times.csv") {
		seconds, _ := strconv.ParseFloat(row[2], 64)
		want[row[0]] = append(want[row[0]], seconds)
	}
	cases := 0
	for _, row := range table(t, "times.csv") {
		if !strings.Contains(row[0], "_torus") {
			continue
		}
		cases++
		name := strings.TrimPrefix(row[0], "configs/")[:4]
		schedule, err := goal.Parse(row[1], reftest.Read(t, "sst-macro", row[1]))
		if err != nil {
			t.Fatal(err)
		}
		in := setUp(t, reftest.Read(t, "sst-macro", row[0]))
		if in.Config.Apps[0].Indexing == "round" {
			for r := range in.NodeOf {
				in.NodeOf[r] = topology.Node(r % (len(in.NodeOf) / in.Config.Workload.PPN))
			}
		}
		got := run(t, in, graph.NewRun(schedule.Source())).Finish
		if !slices.EqualFunc(got, want[name], agrees) {
			t.Errorf("%s: the ranks' times differ; the last is %v, want %v s", name, slices.Max(got), slices.Max(want[name]))
		}
	}
	if cases != 107 {
		t.Errorf("%d torus cases, want 107", cases)
	}
}
