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
	if got.Gain < 1 || len(got.Rows) != 2 || len(got.Files) != 2 {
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
