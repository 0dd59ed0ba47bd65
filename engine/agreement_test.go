package engine_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/support/enginetest"
)

// These tests hold the three models to one machine under the realistic defaults. With -v they print the figures of docs/machine.md.

// seconds runs the experiment that some settings describe, with blanks between them.
func seconds(t *testing.T, settings ...string) float64 {
	t.Helper()
	text := strings.ReplaceAll(strings.Join(settings, " "), " ", "\n")
	return enginetest.Run(t, enginetest.Text(text)).Summary.Seconds
}

// spread returns how much longer an experiment takes under the slowest of some models than under the fastest.
func spread(t *testing.T, settings string, models ...string) float64 {
	t.Helper()
	times := make([]float64, len(models))
	for i, model := range models {
		times[i] = seconds(t, settings, "switch.name="+model)
	}
	return slices.Max(times)/slices.Min(times) - 1
}

// oneOf returns a setting of a key to any of some values, where "" leaves the key out.
func oneOf(rng *rand.Rand, key string, values ...string) string {
	if value := values[rng.IntN(len(values))]; value != "" {
		return key + "=" + value + " "
	}
	return ""
}

// randomMachine returns 16 to 64 nodes, with a few of the machine's values changed.
func randomMachine(rng *rand.Rand) string {
	shapes := []string{
		"topology.geometry=4x4x4", "topology.geometry=8x4", "topology.geometry=6x6", "topology.geometry=5x3x2",
		"topology.name=mesh topology.geometry=6x4", "topology.name=hypercube topology.geometry=2x2x2x2x2",
		"topology.name=star workload.ranks=16", "topology.name=star workload.ranks=48",
		"topology.name=fat_tree workload.ranks=32", "topology.name=dragonfly workload.ranks=36",
	}
	return shapes[rng.IntN(len(shapes))] + " " +
		oneOf(rng, "switch.link.bandwidth", "", "", "25Gb/s", "400Gb/s") +
		oneOf(rng, "switch.link.latency", "", "", "30ns", "1us") +
		oneOf(rng, "node.nic.injection.latency", "", "", "", "1.5us")
}

// randomSize returns a size of up to 2 to the given power, as likely in one octave as in another.
func randomSize(rng *rand.Rand, power int) string {
	octave := 8 << rng.IntN(power-3)
	return fmt.Sprintf("workload.size=%d ", (octave+rng.IntN(octave))&^7)
}

func TestModelsAgreeWithoutContention(t *testing.T) {
	rng, worst := rand.New(rand.NewPCG(13, 1)), 0.0
	for range 200 {
		settings := randomMachine(rng) + randomSize(rng, 23) +
			oneOf(rng, "node.nic.injection.bandwidth", "", "", "20Gb/s") +
			oneOf(rng, "node.nic.ejection.bandwidth", "", "", "", "10Gb/s") +
			oneOf(rng, "node.nic.injection.ports", "", "", "4") +
			oneOf(rng, "mpi.eager_limit", "", "", "0", "64KiB") +
			[]string{
				"workload.collective=pingpong", "workload.collective=pingpong workload.root=1", "workload.collective=pingpong workload.ppn=2 workload.root=1",
				"workload.collective=bcast workload.algorithm=pipeline",
			}[rng.IntN(4)]
		apart := spread(t, settings, "logp", "pisces", "snappr", "sculpin", "flow")
		if worst = max(worst, apart); apart > 0.15 {
			t.Errorf("%.0f%% apart: %s", 100*apart, settings)
		}
	}
	t.Logf("at most %.2f%% apart", 100*worst)
}

func TestModelsAreTheSameInsideANode(t *testing.T) {
	rng := rand.New(rand.NewPCG(13, 2))
	for range 30 {
		settings := "workload.ranks=32 workload.ppn=32 " + randomSize(rng, 26) + oneOf(rng, "workload.collective", "allreduce", "bcast", "alltoall", "gather")
		if apart := spread(t, settings, "logp", "pisces", "snappr", "sculpin", "flow"); apart > 0.01 {
			t.Errorf("%.0f%% apart: %s", 100*apart, settings)
		}
	}
}

// ordinary lists the algorithms that libraries run, each after its collective.
var ordinary = strings.Fields(`allreduce:sra_knomial allreduce:knomial allreduce:recursive_doubling allreduce:rabenseifner allreduce:ring
	bcast:knomial bcast:binomial bcast:sag_knomial reduce:knomial reduce:rabenseifner allgather:ring allgather:bruck allgather:knomial
	alltoall:shift alltoall:pairwise alltoall:bruck alltoall:linear reduce_scatter:knomial reduce_scatter:ring gather:binomial scatter:knomial`)

// randomCollective returns an ordinary collective with up to 2 MiB at each rank.
func randomCollective(rng *rand.Rand) string {
	name, algorithm, _ := strings.Cut(ordinary[rng.IntN(len(ordinary))], ":")
	size := 8 << (9 + rng.IntN(10))
	if !slices.Contains([]string{"allreduce", "bcast", "reduce"}, name) {
		size /= 32
	}
	return fmt.Sprintf("workload.collective=%s workload.algorithm=%s workload.size=%d ", name, algorithm, size)
}

func TestPacketsAndFlowsAgreeUnderLoad(t *testing.T) {
	rng := rand.New(rand.NewPCG(13, 3))
	var all []float64
	var farApart []string
	for range 200 {
		settings := randomMachine(rng) + randomCollective(rng) + oneOf(rng, "workload.ppn", "", "", "", "4")
		apart := spread(t, settings, "pisces", "flow")
		if all = append(all, apart); apart > 0.35 {
			farApart = append(farApart, fmt.Sprintf("%.0f%% apart: %s", 100*apart, settings))
		}
	}
	// The manual names the kind of case that is left: a NIC with much credit sends short messages one after another.
	if len(farApart) > 1 || slices.Max(all) > 0.4 {
		t.Error(strings.Join(farApart, "\n"))
	}
	slices.Sort(all)
	median := all[len(all)/2]
	t.Logf("apart by %.1f%% in the median, %.1f%% at the 90th percentile and %.1f%% at most", 100*median, 100*all[len(all)*9/10], 100*slices.Max(all))
	if median > 0.15 {
		t.Error("the median is past 15%")
	}
}

func TestCasesThatTheBareModelsDisagreeOn(t *testing.T) {
	for _, settings := range []string{
		"topology.geometry=8x8 workload.algorithm=swing workload.size=4MiB",
		"topology.geometry=8x8 workload.collective=alltoall workload.algorithm=linear workload.size=64KiB",
		"topology.name=fat_tree workload.ranks=128 workload.collective=alltoall workload.algorithm=linear workload.size=16KiB",
		"topology.name=star workload.ranks=64 workload.algorithm=sra_knomial workload.size=4MiB",
	} {
		if apart := spread(t, settings, "pisces", "flow"); apart > 0.15 {
			t.Errorf("%.0f%% apart: %s", 100*apart, settings)
		}
	}
}
