package cli_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/study/tune"
)

func TestTuneWritesWhatItReports(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "tuned")
	args := strings.Fields("tune --library ompi --collectives bcast --sizes 8,64KiB -p workload.ranks=8")
	got := decode[struct {
		Gain  float64
		Rows  []struct{ Algorithm string }
		Files []tune.File
	}](t, run(t, append(args, "--json", "-o", dir)...))
	if got.Gain < 1 || len(got.Rows) != 2 || len(got.Files) != 3 {
		t.Fatalf("got %+v", got)
	}
	for _, file := range got.Files {
		if contents(t, filepath.Join(dir, file.Name)) != file.Text {
			t.Errorf("%s differs from the report", file.Name)
		}
	}
	if !strings.Contains(got.Files[1].Text, filepath.Join(dir, tune.OMPIRules)) {
		t.Errorf("the parameters do not name the rules:\n%s", got.Files[1].Text)
	}
	if text := run(t, args...); !strings.Contains(text, "not calibrated") || !strings.Contains(text, got.Rows[1].Algorithm) {
		t.Errorf("got\n%s", text)
	}
}

func TestTunedSettingsNameTheReleaseThatTheyNeed(t *testing.T) {
	dir := t.TempDir()
	run(t, withSettings("tune defaults=bare switch.name=flow mpi.send_overhead=200ns topology.geometry=16 node.nic.injection.ports=1 --collectives allreduce --sizes 1KiB,16MiB -o "+dir)...)
	if text := contents(t, filepath.Join(dir, tune.UCCConf)); !strings.Contains(text, "@ring") || !strings.Contains(text, "Needs UCC 1.8 or later, for allreduce ring.") {
		t.Errorf("got\n%s", text)
	}
	const ompi = "tune workload.ranks=4 --library ompi --sizes 8 -o "
	run(t, withSettings(ompi+dir)...)
	run(t, withSettings(ompi+dir)...)
	rules := filepath.Join(dir, tune.OMPIJSON)
	save(t, rules, strings.Replace(contents(t, rules), `"comm_size_max": 4`, `"comm_size_max": 8`, 1))
	refused(t, ompi+dir, rules, "--force")
}
