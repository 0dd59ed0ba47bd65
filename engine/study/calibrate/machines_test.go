package calibrate_test

import (
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/study/calibrate"
	"github.com/toruscope/toruscope/engine/support/enginetest"
	"github.com/toruscope/toruscope/engine/units"
)

// fugaku is a study of the series in which its library was made to run the named algorithms.
func fugaku(algorithms string, to units.Bytes) calibrate.Study {
	s := calibrate.Study{Slowest: true, Whole: true, To: to}
	for name := range strings.FieldsSeq(algorithms) {
		s.Series = append(s.Series, "default-"+name+"=ompi:"+name)
	}
	return s
}

// The algorithms that send a message for each pair of ranks are left out of Fugaku's larger runs, to keep the test quick.
func TestPresetsOfRealMachines(t *testing.T) {
	const logarithmic = "bruck recursive-doubling recursive_doubling modified-bruck binomial binary-tree"
	for _, c := range []struct {
		preset, table string
		study         calibrate.Study
		points, good  int
		median, p90   float64
	}{
		{"lumi", "lumi.csv", calibrate.Study{Slowest: true}, 158, 27, 0.13, 0.34},
		{"leonardo", "leonardo.csv", calibrate.Study{Slowest: true}, 86, 16, 0.08, 0.21},
		{"marenostrum", "mare_nostrum.csv", calibrate.Study{Slowest: true}, 144, 35, 0.14, 0.39},
		{"fugaku", "fugaku-2x2x2.csv", fugaku(logarithmic+" pipeline ring neighbor linear pairwise", 0), 113, 32, 0.1, 0.3},
		{"fugaku", "fugaku-8x8x8.csv", fugaku(logarithmic+" pipeline", 0), 59, 16, 0.1, 0.3},
		{"fugaku", "fugaku-64x64.csv", fugaku(logarithmic+" binary in-order-binary recursive-halving", 128*units.KiB), 48, 13, 0.13, 0.4},
	} {
		c.study.Inputs = published(t, c.table)
		r := study(t, config.Source{Preset: c.preset, Overrides: []string{"workload.element_size=4"}}, c.study)
		t.Logf("%s: %s", c.table, r.Summary())
		if e := r.Errors; e.Points != c.points || e.Median > c.median || e.P90 > c.p90 || r.Picks.Good < c.good {
			t.Errorf("%s is off its figures", c.preset)
		}
	}
}

func TestPresetsOfRealMachinesHoldJobsUpToTheirSize(t *testing.T) {
	for preset, ranks := range map[string]string{"lumi": "5952", "leonardo": "6840", "marenostrum": "2240"} {
		x := enginetest.Prepare(t, config.Source{Preset: preset, Overrides: []string{"workload.ranks=" + ranks, "workload.ppn=2"}})
		if x.Workload.Ranks != 2*x.Fabric.Machine.Nodes() || !x.Config.Calibration.Holds {
			t.Errorf("%s has %d ranks on %d nodes, and is %v", preset, x.Workload.Ranks, x.Fabric.Machine.Nodes(), x.Config.Calibration)
		}
	}
}
