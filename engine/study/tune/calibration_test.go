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
	const stamp = "workload.ranks = 2\ncalibration = a table\ncalibration_values = [switch.link.bandwidth:5GB/s]\n"
	for rate, outdated := range map[string]bool{"5GB/s": false, "6GB/s": true} {
		r := tuned(t, baseOf(t, stamp+"switch.link.bandwidth = "+rate), Request{Library: "ucc", Sizes: "8"})
		files, err := r.Files("")
		if err != nil || strings.Contains(files[0].Text, "no longer holds") != outdated || (r.Calibration == "") != outdated {
			t.Errorf("at %s: %v, %+v\n%s", rate, err, r.Setup, files[0].Text)
		}
	}
}
