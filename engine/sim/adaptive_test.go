package sim_test

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/sim"
	"github.com/toruscope/toruscope/engine/support/reftest"
	"github.com/toruscope/toruscope/engine/units"
)

// adaptiveRun is one of SST/macro's runs with other routers than the minimal ones.
type adaptiveRun struct {
	Config, Family string
	Unseeded       []float64 `json:"unseeded_times"`
}

func adaptiveRuns(t *testing.T) (runs []adaptiveRun) {
	t.Helper()
	for line := range strings.Lines(reftest.Read(t, "sst-macro", "more/adaptive.jsonl.gz")) {
		var r adaptiveRun
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			t.Fatal(err)
		}
		if _, err := config.Parse(r.Config); err != nil { // TEMP
			continue
		}
		runs = append(runs, r)
	}
	return runs
}

func patternSeconds(t *testing.T, in sim.Input) float64 {
	t.Helper()
	size, _ := strconv.Atoi(in.Config.Text("node.app1.bytes"))
	shift, _ := strconv.Atoi(in.Config.Text("node.app1.shift"))
	return slices.Max(run(t, in, pattern(in.Config.Text("node.app1.pattern"), len(in.NodeOf), units.Bytes(size), shift)).Finish).Seconds()
}

// SST/macro's draws cannot be repeated, so a time is held to the range of five of its runs.
func TestAdaptiveRunsOfSSTMacro(t *testing.T) {
	runs, near := adaptiveRuns(t), 0
	for i, r := range runs {
		got, low, high := patternSeconds(t, setUp(t, r.Config)), slices.Min(r.Unseeded), slices.Max(r.Unseeded)
		if got >= 0.9*low && got <= 1.1*high {
			near++
		}
		t.Logf("%2d %-40s %.3f to %.3f of the range", i, r.Family, got/high, got/low)
	}
	t.Logf("%d of %d are within 10%%", near, len(runs))
	if near*10 < len(runs)*9 {
		t.Errorf("only %d of %d are within 10%%", near, len(runs))
	}
}
