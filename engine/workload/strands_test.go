package workload_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/support/enginetest"
)

var models = []string{"logp", "pisces", "flow"}

func TestABracketEndsWithItsLastStrand(t *testing.T) {
	for _, model := range models {
		seconds := func(progress, sequence string) float64 {
			return run(t, keys("workload.ranks = 8 | workload.algorithm = ring | workload.size = 1MiB | switch.name = "+model+
				" | node.progress = "+progress+" | workload.sequence = barrier, "+sequence+", allreduce 0")).Seconds
		}
		around, ring := seconds("async", "compute 0"), seconds("async", "allreduce")
		for sequence, want := range map[string]float64{
			"(allreduce & compute 5ms)":                   around + 5e-3,
			"(compute 1us & allreduce)":                   ring,
			"2 x (compute 1ms & 3 x compute 1ms)":         around + 6e-3,
			"(compute 1ms, compute 1ms & compute 1500us)": around + 2e-3,
		} {
			if got := seconds("async", sequence); !near(got, want, want/1000) {
				t.Errorf("%s, %s: %g s, want %g", model, sequence, got, want)
			}
		}
		// Inside MPI only the first of the ring's 14 steps can be hidden, whichever strand is written first.
		first, second := seconds("in_mpi", "(allreduce & compute 5ms)"), seconds("in_mpi", "(compute 5ms & allreduce)")
		if sum := ring + 5e-3; first != second || first > sum*1.0001 || first < sum-(ring-around)/10 {
			t.Errorf("%s: %g s and %g s in MPI only, and %g s one after the other", model, first, second, sum)
		}
	}
}

func TestABracketOfOneBusyStrandChangesNoTime(t *testing.T) {
	for _, model := range models {
		for _, call := range []string{"allreduce 64KiB", "reduce 256KiB simgrid:ompi_binary", "alltoall 100", "allreduce 48KiB bucket", "bcast sst:default"} {
			machine := "topology.geometry = [3,2] | workload.ppn = 2 | switch.name = " + model + " | workload.sequence = "
			if got, want := run(t, keys(machine+"("+call+" & compute 0)")), run(t, keys(machine+call)); !slices.Equal(got.RankSeconds, want.RankSeconds) {
				t.Errorf("%s, %s: %g s in a bracket, %g s alone", model, call, got.Seconds, want.Seconds)
			}
		}
	}
}

// randomSequence nests strands, repeats and groups.
func randomSequence(rng *rand.Rand, depth int) string {
	if depth == 0 || rng.IntN(3) == 0 {
		calls := []string{"allreduce bucket", "allreduce dbt", "bcast", "reduce_scatter ucc:ring", "alltoall", "halo", "random", "allgather"}
		call := fmt.Sprint(calls[rng.IntN(len(calls))], " ", 8<<rng.IntN(14), []string{"", " over=0", " over=1,2"}[rng.IntN(3)])
		return []string{call, call, "compute 3us"}[rng.IntN(3)]
	}
	return fmt.Sprintf("%d x (%s%s%s)", 1+rng.IntN(2), randomSequence(rng, depth-1), []string{", ", " & ", " & "}[rng.IntN(3)], randomSequence(rng, depth-1))
}

func TestRandomStrandsRunListExportAndExplainAlike(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 60 {
		machine := fmt.Sprintf("topology.geometry = [3,2,2]\nworkload.ppn = %d\nswitch.name = %s\nnode.progress = %s\ndefaults = %s",
			1+rng.IntN(2), models[i%3], []string{"async", "in_mpi"}[rng.IntN(2)], []string{"bare", "realistic"}[rng.IntN(2)])
		sequence := "workload.sequence = " + randomSequence(rng, 3)
		src := keys(machine + "\n" + sequence)
		x, s := enginetest.Prepare(t, src), run(t, src)
		sends, err := x.Workload.Steps()
		if err != nil || int64(len(sends)) != s.Messages || x.Workload.Estimate.Messages != s.Messages || x.Workload.Prove().Wrong {
			t.Fatalf("%s: %d messages ran, %d are listed (%v), and %d foreseen", src.Text, s.Messages, len(sends), err, x.Workload.Estimate.Messages)
		}
		replayed(t, machine, keys(sequence))
		_, report, err := x.Explain(t.Context(), engine.Options{})
		if err != nil {
			t.Fatal(err)
		}
		sum := 0.0
		for _, cause := range report.Causes {
			sum += cause.Seconds
		}
		if report.Seconds != s.Seconds || !near(sum, s.Seconds, 1e-12) {
			t.Errorf("%s: %g s alone, %g s when watched, and causes of %g s", src.Text, s.Seconds, report.Seconds, sum)
		}
	}
}

func TestARankThatOnlyLoopsCanBeCancelled(t *testing.T) {
	for _, sequence := range []string{"1000000000 x compute 0", "1000000000 x barrier", "(500000000 x barrier & 500000000 x compute 0)"} {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		x := enginetest.Prepare(t, keys("workload.ranks = 1 | workload.sequence = "+sequence))
		if _, err := x.Run(ctx, engine.Options{}); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", sequence, err)
		}
	}
}

func TestAStalledCollectiveOfATraceNamesItsLine(t *testing.T) {
	x := enginetest.Prepare(t, keys("workload.file = f", "0 init", "0 barrier", "1 recv 0 0 8", "1 barrier"))
	if _, err := x.Run(t.Context(), engine.Options{}); err == nil || !strings.Contains(err.Error(), "f:2") || !strings.Contains(err.Error(), "f:3") {
		t.Errorf("got %v", err)
	}
}

func TestExplainSaysWhatComputationHides(t *testing.T) {
	for _, model := range models {
		machine := "workload.ranks = 8 | workload.algorithm = ring | workload.size = 4MiB | node.progress = async | switch.name = " + model + " | workload.sequence = "
		ring := run(t, keys(machine+"allreduce")).Seconds
		for sequence, want := range map[string][2]float64{ // hidden, and exposed
			"(allreduce & compute 10ms)":                    {ring, 0},
			"compute 10ms, allreduce":                       {0, ring},
			fmt.Sprintf("(allreduce & compute %g)", ring/4): {ring / 4, 3 * ring / 4},
		} {
			_, report, err := enginetest.Prepare(t, keys(machine+sequence)).Explain(t.Context(), engine.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if o := report.Overlap; !near(o.HiddenSeconds, want[0], ring/50) || !near(o.ExposedSeconds, want[1], ring/50) {
				t.Errorf("%s, %s: %+v, want %g", model, sequence, *o, want)
			}
		}
	}
}
