package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/study/sweep"
)

func smallSweep(more ...string) []string {
	return append([]string{"sweep", "-p", "workload.ranks=8", "--sizes", "8..1KiB", "--algorithms", "ring,knomial", "--radices", "2,4"}, more...)
}

func contents(t *testing.T, file string) string {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestShardsMergeIntoTheWholeSweep(t *testing.T) {
	dir := t.TempDir()
	files := []string{filepath.Join(dir, "1.csv"), filepath.Join(dir, "2.json"), filepath.Join(dir, "3.csv")}
	for i, file := range files {
		run(t, smallSweep("--shard", string(rune('1'+i))+"/3", "-o", file)...)
	}
	for _, format := range []string{"osu", "csv", "json"} {
		if merged, whole := run(t, append([]string{"sweep", "merge", "--format", format}, files...)...), run(t, smallSweep("--format", format)...); merged != whole {
			t.Errorf("merged:\n%s\nwhole:\n%s", merged, whole)
		}
	}
	if r := execute(t, "sweep", "merge", files[0], files[1]); r.code != 2 || !strings.Contains(r.err, "8 of the sweep's 24 points") {
		t.Errorf("with a shard missing: %+v", r)
	}
}

func TestASweepResumesFromItsOutput(t *testing.T) {
	file := filepath.Join(t.TempDir(), "out.csv")
	run(t, smallSweep("--shard", "1/2", "-o", file)...)
	// A time that no run gives shows whether the row is kept or made again.
	lines := strings.SplitAfter(contents(t, file), "\n")
	cells := strings.Split(lines[1], ",")
	cells[3] = "123"
	lines[1] = strings.Join(cells, ",")
	if err := os.WriteFile(file, []byte(strings.Join(lines, "")), 0o600); err != nil {
		t.Fatal(err)
	}
	r := execute(t, smallSweep("-o", file)...)
	table, err := sweep.Read(file, contents(t, file))
	if err != nil || !strings.Contains(r.err, "12 of 24 points are done") || len(table.Rows) != 24 || table.Rows[0].Seconds != 123 {
		t.Fatalf("%+v, %v\n%s", r, err, contents(t, file))
	}

	before := contents(t, file)
	if r := execute(t, smallSweep("-o", file, "-p", "switch.name=logp")...); r.code != 2 || contents(t, file) != before {
		t.Errorf("another sweep into the same file: %+v", r)
	}
	if run(t, smallSweep("-o", file, "--restart")...); contents(t, file) != run(t, smallSweep("--format", "csv")...) {
		t.Error("--restart kept the old rows")
	}
}

func TestAFinishedOSUTableLeavesNoOtherFile(t *testing.T) {
	dir := t.TempDir()
	run(t, smallSweep("-o", filepath.Join(dir, "out.txt"))...)
	if files, _ := os.ReadDir(dir); len(files) != 1 || contents(t, filepath.Join(dir, "out.txt")) != run(t, smallSweep()...) {
		t.Errorf("the folder holds %v", files)
	}
}

func TestRefusedPointsAreReported(t *testing.T) {
	args := []string{"sweep", "-p", "topology.geometry=2x2", "--vary"}
	if r := execute(t, append(args, "workload.ranks=4,5")...); r.code != 0 || !strings.Contains(r.err, "1 of 2 points were refused") {
		t.Errorf("one of two: %+v", r)
	}
	if r := execute(t, append(args, "workload.ranks=5,6")...); r.code != 2 {
		t.Errorf("both: %+v", r)
	}
}

func TestResultsDoNotReplaceMeasurements(t *testing.T) {
	measurements, shard := write(t, "osu.txt", osuTable), write(t, "shard.csv", run(t, smallSweep("--format", "csv")...))
	for _, args := range [][]string{smallSweep(), {"sweep", "merge", shard}, {"calibrate", measurements, "--ranks", "4", "--nodes", "4"}} {
		if r := execute(t, append(args, "-o", measurements)...); r.code != 2 || contents(t, measurements) != osuTable {
			t.Fatalf("%q: %+v", args, r)
		}
	}
	own := write(t, "out.txt", run(t, smallSweep()...))
	run(t, smallSweep("-o", own)...)
}

func TestASweepOverAKeyThatNothingReadsIsRefused(t *testing.T) {
	goal := write(t, "empty.goal", "num_ranks 2\nrank 0 {\na: calc 5\n}\nrank 1 {\n}\n")
	for _, line := range []string{
		"sweep " + goal, "sweep workload.sequence=allreduce\t8B --sizes 8,64", "sweep switch.name=logp --vary=topology.redundant=1,2",
		"sweep --vary=node.app1.message_size=8,64",
	} {
		if o := execute(t, withSettings(line)...); o.code != 2 || o.out != "" || !strings.Contains(o.err, "no point of the sweep reads") {
			t.Errorf("%s: %+v", line, o)
		}
	}
	run(t, withSettings("sweep workload.ranks=4 workload.sequence=allreduce --sizes 8,64")...)
	run(t, withSettings("sweep workload.ranks=4 --vary=switch.name=logp,pisces --vary=topology.redundant=1,2")...)
	if o := execute(t, withSettings("sweep workload.ranks=4 workload.collective=bcast --vary=node.proc.reduce_bandwidth=1GB/s,2GB/s")...); !strings.Contains(o.err, "changed no time") {
		t.Errorf("a key that is read, and never matters: %+v", o)
	}
}
