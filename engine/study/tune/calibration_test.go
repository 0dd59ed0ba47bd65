package tune

import (
	"strings"
	"testing"
)

func TestAJobsStartIsNoPartOfItsTimes(t *testing.T) {
	request := Request{Library: "ucc", Collectives: "bcast", Sizes: "64KiB"}
	want := tuned(t, baseOf(t, "workload.ranks = 8"), request).Rows[0]
	got := tuned(t, baseOf(t, "workload.ranks = 8\nnode.app1.start = 1ms"), request).Rows[0]
	if got.Trial != want.Trial || got.Default != want.Default {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestExportsSayThatACalibrationNoLongerHolds(t *testing.T) {
	const stamp = "defaults = realistic\nworkload.ranks = 2\ncalibration = a table\ncalibration_values = [switch.link.bandwidth:5GB/s]\n"
	for rate, outdated := range map[string]bool{"5GB/s": false, "6GB/s": true} {
		r := tuned(t, baseOf(t, stamp+"switch.link.bandwidth = "+rate), Request{Library: "ucc", Sizes: "8"})
		files, err := r.Files("")
		if err != nil || strings.Contains(files[0].Text, "no longer holds") != outdated || (r.Calibration == "") != outdated {
			t.Errorf("at %s: %v, %+v\n%s", rate, err, r.Setup, files[0].Text)
		}
	}
}

func TestMessagesMustCostSomethingToSend(t *testing.T) {
	for machine, key := range map[string]string{
		"defaults = bare":                     "node.app1.mpi.post_header_delay",
		"defaults = bare\nswitch.name = flow": "mpi.send_overhead",
		"mpi.send_overhead = 0s\nmpi.peer_overhead = 0s\nnode.nic.message_rate = unlimited": "mpi.send_overhead",
	} {
		if _, err := NewPlan(baseOf(t, machine), Request{Library: "ucc"}); err == nil || !strings.Contains(err.Error(), key+" is 0") {
			t.Errorf("with %q: %v", machine, err)
		}
		if _, err := NewPlan(baseOf(t, machine+"\n"+key+" = 200ns"), Request{Library: "ucc"}); err != nil {
			t.Errorf("with %q and %s: %v", machine, key, err)
		}
	}
}
