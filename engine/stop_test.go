package engine_test

import (
	"io"
	"testing"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/observe/export"
	"github.com/toruscope/toruscope/engine/support/enginetest"
)

func TestStopTimeCutsARunShort(t *testing.T) {
	for _, model := range choicesOf("switch.name") {
		const text = "workload.ranks = 8\nworkload.sequence = 3 x (allreduce 64KiB, compute 1ms)"
		whole := enginetest.Run(t, enginetest.Text(text, "switch.name="+model)).Summary
		if late := enginetest.Run(t, enginetest.Text(text, "switch.name="+model, "stop_time=1s")).Summary; late.Stopped || late.Seconds != whole.Seconds {
			t.Errorf("%s: a late stop gives %+v", model, late)
		}
		for stop, want := range map[string]float64{"5us": 5e-6, "1.5ms": 1.5e-3, "2.9ms": 2.9e-3} {
			x := enginetest.Prepare(t, enginetest.Text(text, "switch.name="+model, "stop_time="+stop))
			r, err := export.Run(t.Context(), x, engine.Options{}, export.File{Format: export.Paje, Out: io.Discard}, export.File{Format: export.Perfetto, Out: io.Discard})
			if err != nil || !r.Summary.Stopped || r.Summary.Seconds < 0.999999*want || r.Summary.Seconds > 1.000001*want || len(r.Summary.Warnings) > 0 {
				t.Fatalf("%s, stopped at %s: %+v, %v", model, stop, r, err)
			}
		}
	}
}

func TestNullMemoryTakesNoTime(t *testing.T) {
	seconds := func(memory string) float64 {
		const text = "defaults = bare\nworkload.ranks = 2\nworkload.ppn = 2\nworkload.collective = pingpong\nworkload.size = 1MB"
		return enginetest.Run(t, enginetest.Text(text, "node.memory.name="+memory)).Summary.Seconds
	}
	if null, pisces := seconds("null"), seconds("pisces"); null > 1e-9 || pisces < 1e-5 {
		t.Errorf("a megabyte there and back inside a node takes %g s, against %g s", null, pisces)
	}
}
