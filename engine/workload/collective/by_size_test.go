package collective

import (
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

func TestTheSizeChoosesTheAlgorithmAndSaysSo(t *testing.T) {
	for _, name := range Collectives() {
		rule, exists := ruleFor(schedule.Collective(name), Layout{Ranks: 24})
		if !exists {
			continue
		}
		for size, want := range map[units.Bytes]string{0: rule.short, rule.limit: rule.short, rule.limit + 8: rule.long, units.MiB: rule.long} {
			p, err := New(Request{Collective: name, Size: size, BySize: true, Layout: Layout{Ranks: 24}})
			if err != nil || p.Algorithm != want || !strings.Contains(p.Notes[0], "runs "+want) || len(p.Warnings) > 0 {
				t.Errorf("%s of %v should run %s: %+v, %v", name, size, want, p, err)
			}
		}
	}
}

func TestWhatIsAskedForWinsOverTheSize(t *testing.T) {
	for want, r := range map[string]Request{
		"ring":        {Collective: "allreduce", Size: 8, Algorithm: "ring", BySize: true},
		"bruck":       {Collective: "alltoall", Size: units.MiB, Radix: "4", BySize: true},
		"sra_knomial": {Collective: "allreduce", Size: 8},
	} {
		r.Layout.Ranks = 16
		if p, err := New(r); err != nil || p.Algorithm != want || len(p.Warnings) > 0 {
			t.Errorf("%+v should run %s: %+v, %v", r, want, p, err)
		}
	}
}
