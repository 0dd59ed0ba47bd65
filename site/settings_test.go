//go:build !js

package site_test

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestTuneTabExportsJSONRulesAndSweepTabNamesAKeyWithoutEffect(t *testing.T) {
	p := openConfig(t, "workload.ranks = 7\nworkload.collective = bcast\n")
	p.Tab("tune")
	p.Choose("#tune-library", "ompi")
	p.Fill("#tune-sizes", "8,64KiB")
	p.Press("Find the best settings")
	p.WaitText("#tune-headline", "Open MPI")
	_, text := p.Download(func() { p.Click(`[aria-label="Download ompi-rules.json"]`) })
	if !json.Valid(text) || !strings.Contains(string(text), `"comm_size_max": 7`) || !strings.Contains(string(text), "Needs Open MPI 6.0") {
		t.Errorf("the rules are\n%s", text)
	}
	p.Shot("tune-ompi")

	p.Choose("#tune-library", "mpich")
	p.Press("Find the best settings")
	p.WaitText("#tune-headline", "MPICH")
	_, text = p.Download(func() { p.Click(`[aria-label="Download mpich-selection.json"]`) })
	if !json.Valid(text) || !strings.Contains(string(text), `"comm_size<=7"`) || !strings.Contains(string(text), "Needs MPICH 4.") {
		t.Errorf("the selection is\n%s", text)
	}
	p.Shot("tune-mpich")

	p.Tab("sweep")
	p.Fill("#sweep-sizes", "64,64KiB")
	p.Fill("#sweep-keys", "node.proc.reduce_bandwidth=1GB/s,2GB/s")
	p.Press("Run sweep")
	p.WaitText("#sweep-flat", "node.proc.reduce_bandwidth")
}

func TestARunThatIsCutShortHasItsViews(t *testing.T) {
	p := openConfig(t, "node.app1.name = sweep3d\nnode.app1.argv = -pex 4 -pey 4\nstop_time = 100us\n")
	for _, tab := range []string{"timeline", "map", "why"} {
		p.Tab(tab)
		p.Settle()
		p.Shot("stopped-" + tab)
	}
	if r := p.Result(); !r.Stopped {
		t.Errorf("the result is %+v", r)
	}
}
