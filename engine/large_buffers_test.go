package engine_test

import (
	"math"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/support/enginetest"
)

// Each case is the time that one key adds on four nodes with links of 1 GB/s.
func TestCostsOfLargeBuffers(t *testing.T) {
	const exchange, uncached = "mpi.exchange_limit=2MB", "node.proc.uncached_bandwidth=1GB/s node.proc.cache_size=2MB"
	for _, c := range []struct {
		collective, algorithm, keys string
		added                       float64
	}{
		{"allgather", "ompi:recursive_doubling", exchange, 8e-3 + 18e-3},
		{"allgather", "ompi:ring", exchange, 0},
		{"pingpong", "", exchange, 0},
		{"allgather", "ompi:ring", uncached, 8e-3},                        // the copy of a rank's own block
		{"scatter", "ompi:binomial", uncached, 18e-3 + 8e-3},              // rank 2 holds two blocks, and then copies its own
		{"reduce", "ompi:pipeline", "mpi.reduce_segment=100kB", -22.3e-3}, // three hops and three reductions overlap
		{"bcast", "ompi:pipeline", "mpi.reduce_segment=100kB", 0},
	} {
		for _, model := range []string{"logp", "flow"} {
			seconds := func(keys string) float64 {
				settings := strings.Fields("topology.name=star workload.ranks=4 workload.size=10MB switch.link.bandwidth=1GB/s switch.name=" + model + " workload.collective=" + c.collective + " " + keys)
				if c.algorithm != "" {
					settings = append(settings, "workload.algorithm="+c.algorithm)
				}
				return enginetest.Run(t, enginetest.Text("", settings...)).Summary.Seconds
			}
			if added := seconds(c.keys) - seconds(""); math.Abs(added-c.added) > 0.05*math.Abs(c.added) {
				t.Errorf("%s by %s under %s: %s adds %.4g s, want %.4g s", c.collective, c.algorithm, model, c.keys, added, c.added)
			}
		}
	}
}
