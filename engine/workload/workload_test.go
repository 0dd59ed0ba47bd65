package workload_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/result"
	"github.com/toruscope/toruscope/engine/support/enginetest"
	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/engine/workload"
)

func prepare(src config.Source) (*engine.Experiment, error) {
	cfg, found := config.Load(src)
	if cfg == nil {
		return nil, diag.FirstError(found)
	}
	return engine.Prepare(cfg)
}

func run(t testing.TB, src config.Source) result.Summary {
	t.Helper()
	r, err := enginetest.Prepare(t, src).Run(context.Background(), engine.Options{Detail: true})
	if err != nil {
		t.Fatal(err)
	}
	return r.Summary
}

// keys makes a config of lines with " | " between them, and of one file, named f.
func keys(text string, file ...string) config.Source {
	return config.Source{Name: "x.ini", Text: strings.ReplaceAll(text, " | ", "\n"), FS: input.Files{"f": strings.Join(file, "\n")}}
}

func near(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance }

func TestRanksAndTheirDefaults(t *testing.T) {
	const small = "topology.geometry = [3,2] | "
	for text, want := range map[string]string{
		"":                                       "[0 1 2 3 4 5]",
		"workload.ppn = 2":                       "[0 0 1 1 2 2 3 3 4 4 5 5]",
		"node.app1.launch_cmd = aprun -n 3 -N 2": "[0 0 1]",
		"node.app1.launch_cmd = aprun -n 3 -N 2 | workload.ranks = 4": "[0 0 1 1]",
		"node.app1.launch_cmd = aprun -n 3 -N 2 | workload.ppn = 1":   "[0 1 2]",
		"node.app1.size = 1 | node.app2.tasks_per_node = 2":           "[0 1 1 2 2 3 3 4 4 5 5]",
		"node.app1.indexing = block | node.app2.size = 2":             "[0 1 2 3 4 5]",
		"workload.file = f": "[0 1]",
	} {
		w := enginetest.Prepare(t, keys(small+text, "num_ranks 2 rank 0 {} rank 1 {}")).Workload
		if got := fmt.Sprint(w.NodeOf); got != want || len(w.Warnings) > 0 {
			t.Errorf("%s: ranks are on %s, want %s; warnings: %v", text, got, want, w.Warnings)
		}
	}
}

func TestErrorsPointAtTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"topology.geometry = [2,2] | workload.ranks = 5":                      "x.ini:2:18: 5 ranks at 1 per node need 5 nodes, and the machine has 4",
		"node.proc.ncores = 2 | node.app1.launch_cmd = aprun -n 8 -N 4":       "x.ini:2:24: 4 ranks on a node are more than its 2 cores",
		"workload.collective = allredcue":                                     "x.ini:1:23: \"allredcue\" is neither a collective nor a pattern; did you mean allreduce?",
		"node.app1.size = 2 | node.app2.workload.algorithm = nothing":         "x.ini:2:32: ",
		"workload.sequence = compute 1us, bcast 1MiB radix=x":                 "x.ini:1:21: in \"bcast 1MiB radix=x\": ",
		"workload.sequence = compute 50":                                      "x.ini:1:21: in \"compute 50\": 50 has no unit; write 50us",
		"workload.grid = [8,8] | workload.over = 2":                           "x.ini:2:17: the grid [8,8] has no dimension 2",
		"workload.grid = [8,8] | workload.sequence = bcast over=1 root=8":     "x.ini:2:21: in \"bcast over=1 root=8\": in a group of 8 ranks, there is no rank 8",
		"workload.sequence = compute 1us barrier":                             "x.ini:1:21: in \"compute 1us barrier\": ",
		"workload.sequence = barrier | workload.algorithm = ring":             "x.ini:2:22: no collective of the sequence has",
		"workload.sequence = barrier | workload.algorithm_for = barrier ring": "x.ini:2:26: ",
		"workload.file = f | workload.ranks = 3":                              "x.ini:2:18: f has 2 ranks, not 3",
		"workload.collective = halo | workload.grid = 3x3":                    "x.ini:2:17: the grid [3 3] does not have 64 ranks",
		"node.app1.name = sendrecv | node.app1.size = 3":                      "x.ini:2:18: sendrecv needs 2 ranks",
	} {
		if _, err := prepare(keys(text, "num_ranks 2 rank 0 {} rank 1 {}")); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestNothingIsReplacedOrIgnoredSilently(t *testing.T) {
	w := enginetest.Prepare(t, keys("node.app1.exe = ./solver")).Workload
	if !w.Substitute || !strings.Contains(w.Notes[0], "substitute") || len(w.Warnings) != 1 {
		t.Errorf("an application that cannot be run gives %v and %v", w.Notes, w.Warnings)
	}
	w = enginetest.Prepare(t, keys("node.app1.name = mpi_ping_all | workload.collective = barrier")).Workload
	if w.Collective != "barrier" || !strings.Contains(strings.Join(w.Notes, " "), "in place of mpi_ping_all") {
		t.Errorf("%s runs, with the notes %v", w.Collective, w.Notes)
	}
	for text, key := range map[string]string{
		"workload.collective = shift | workload.radix = 4":     "workload.radix",
		"workload.file = f | workload.over = 0":                "workload.over",
		"workload.distance = 2":                                "workload.distance",
		"workload.file = f | workload.repeat = 2":              "workload.repeat",
		"workload.sequence = barrier | workload.segment = 1KB": "workload.segment",
		"workload.size = 8 | node.app1.workload.size = 16":     "workload.size",
	} {
		if w := enginetest.Prepare(t, keys(text, "0 init")).Workload; len(w.Warnings) != 1 || w.Warnings[0].Key != key {
			t.Errorf("%s: the warnings are %v", text, w.Warnings)
		}
	}
}

func TestASequenceAddsUp(t *testing.T) {
	const machine = "topology.name = star | topology.concentration = 8 | switch.name = logp | mpi.peer_overhead = 0s | "
	// On this machine all ranks finish each of these calls together.
	ring, shift := run(t, keys(machine+"workload.algorithm = ring | workload.size = 512")), run(t, keys(machine+"workload.collective = shift | workload.size = 64"))
	all := run(t, keys(machine+"workload.repeat = 2 | workload.size = 64 | workload.sequence = 3 x (compute 5 us, allreduce 512B ring), shift"))
	if want := 2 * (3*(5e-6+ring.Seconds) + shift.Seconds); !near(all.Seconds, want, 1e-13) || all.Messages != 2*(3*ring.Messages+shift.Messages) {
		t.Errorf("%d messages in %g s, want %g s", all.Messages, all.Seconds, want)
	}
}

func TestJobsInterfereOnlyWhereTheyShareLinks(t *testing.T) {
	const two = "topology.geometry = [8] | switch.name = flow | workload.collective = pingpong | workload.size = 1MiB | " +
		"node.app2.workload.collective = shift | node.app2.workload.size = 8MiB | node.app1.nodes = 0,2 | node.app2.nodes = "
	apart, crossing := run(t, keys(two+"4,6")), run(t, keys(two+"1,3"))
	if len(apart.Jobs) != 2 || apart.Collective != "2 jobs" || apart.Messages != 4 || apart.Jobs[1].Seconds != apart.Seconds {
		t.Fatalf("the jobs are %+v, with %d messages", apart.Jobs, apart.Messages)
	}
	if alone, slowed := apart.Jobs[0].Seconds, crossing.Jobs[0].Seconds; slowed < 1.5*alone {
		t.Errorf("app1 takes %g s alone and %g s on shared links", alone, slowed)
	}
	if late := run(t, keys(two+"1,3 | node.app2.start = 1s")); late.Jobs[0].Seconds != apart.Jobs[0].Seconds || late.Seconds < 1 {
		t.Errorf("with a late second job: %+v", late.Jobs)
	}
}

func TestAStalledReplayNamesTheLine(t *testing.T) {
	x := enginetest.Prepare(t, keys("workload.file = f", "num_ranks 2", "rank 0 {", "recv 8b from 1", "}", "rank 1 {}"))
	if _, err := x.Run(context.Background(), engine.Options{}); err == nil || !strings.Contains(err.Error(), "f:3") {
		t.Errorf("got %v", err)
	}
}

func TestAFileSizesTheDefaultMachine(t *testing.T) {
	var lines []string
	for r := range 100 {
		lines = append(lines, fmt.Sprint(r, " barrier"))
	}
	if s := run(t, keys("workload.file = f", lines...)); s.Ranks != 100 {
		t.Errorf("%d ranks ran", s.Ranks)
	}
}

func TestEstimatesAndListingsAgreeWithRuns(t *testing.T) {
	for _, name := range workload.Names() {
		src := keys("workload.ranks = 12 | workload.repeat = 2 | workload.collective = " + name)
		w, s := enginetest.Prepare(t, src).Workload, run(t, src)
		sends, err := w.Sends()
		if err != nil || int64(len(sends)) != s.Messages || w.Estimate.Messages != s.Messages || w.Estimate.Bytes != s.Bytes {
			t.Errorf("%s: %d messages ran, %d are listed (%v), and the estimate is %+v", name, s.Messages, len(sends), err, w.Estimate)
		}
		if !slices.IsSortedFunc(sends, func(a, b workload.Send) int { return int(a.Src - b.Src) }) {
			t.Errorf("%s: the listing is not by sender", name)
		}
	}
}

func TestStepsFollowTheMessages(t *testing.T) {
	sends, err := enginetest.Prepare(t, keys("workload.collective = bcast | workload.algorithm = ucc:knomial | workload.radix = 2 | workload.ranks = 8")).Workload.Steps()
	var got []string
	for _, s := range sends {
		got = append(got, fmt.Sprintf("%d>%d@%d", s.Src, s.Dst, s.Step))
	}
	if want := "0>4@1 0>2@1 0>1@1 2>3@2 4>6@2 4>5@2 6>7@3"; strings.Join(got, " ") != want {
		t.Errorf("got %v (%v), want %s", got, err, want)
	}
}

func BenchmarkBuildAMillionRanks(b *testing.B) {
	x := enginetest.Prepare(b, keys("topology.geometry = [128,128,64] | switch.name = logp"))
	for b.Loop() {
		w, err := workload.Build(x.Config, x.Fabric.Machine)
		if err != nil {
			b.Fatal(err)
		}
		w.NewProgram()
	}
}
