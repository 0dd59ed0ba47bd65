package collective_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/formats/platform"
	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/engine/support/reftest"
)

// Lists of sends do not show which calls block, but times do.
func TestBlockingStyleGivesSimGridsTimes(t *testing.T) {
	read := func(name string) string {
		text, err := input.Read(os.DirFS("testdata"), name)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	machine, err := platform.Import("torus.xml", read("torus.xml"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(read("simgrid.jsonl.gz")) {
		var run struct {
			Collective, Algorithm   string
			Ranks, PPN, Root, Bytes int
			Seconds                 float64
		}
		if err := json.Unmarshal([]byte(line), &run); err != nil {
			t.Fatal(err)
		}
		cfg, err := config.Parse(machine.Config + fmt.Sprintf(
			"\nworkload {\ncollective = %s\nalgorithm = simgrid:%s\nranks = %d\nppn = %d\nroot = %d\nsize = %d\n}",
			run.Collective, run.Algorithm, run.Ranks, run.PPN, run.Root, run.Bytes))
		if err != nil {
			t.Fatal(err)
		}
		got, err := engine.Run(t.Context(), cfg, engine.Options{})
		if err != nil {
			t.Fatal(err)
		}
		const skew = 4e-9 // the recorded ranks started up to a nanosecond apart, which can reorder messages
		tolerance := 0.001
		if run.Algorithm == "ompi_linear_sync" {
			tolerance = 0.04 // its root waits for one receive among many, which a step cannot say
		}
		if math.Abs(got.Summary.Seconds-run.Seconds) > tolerance*run.Seconds+skew {
			t.Errorf("%+v: took %g s", run, got.Summary.Seconds)
		}
	}
}

// The times are those of SST/macro's own collectives on 64 ranks, with null buffers.
func TestSSTBuiltinTimes(t *testing.T) {
	machine := reftest.Read(t, "sst-macro", "configs", "p002_dual_torus4x4x4_oneway_4096.ini")
	for collective, microseconds := range map[string]float64{"barrier": 7.1, "bcast": 28.0936, "allreduce": 26.9808} {
		cfg, err := config.Parse(machine, "workload.collective="+collective, "workload.algorithm=sst:default", "workload.size=4096")
		if err != nil {
			t.Fatal(err)
		}
		got, err := engine.Run(t.Context(), cfg, engine.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if math.Abs(got.Summary.Seconds*1e6-microseconds) > 1e-4 {
			t.Errorf("%s took %g µs, want %g", collective, got.Summary.Seconds*1e6, microseconds)
		}
	}
}
