package workload_test

import (
	"encoding/csv"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/formats/platform"
	"github.com/toruscope/toruscope/engine/support/enginetest"
	"github.com/toruscope/toruscope/engine/support/reftest"
	"github.com/toruscope/toruscope/engine/workload"
	"github.com/toruscope/toruscope/engine/workload/collective"
)

func TestATraceMayKeepRequestsOpenAcrossCalls(t *testing.T) {
	trace := []string{
		"0 irecv -555 -444 100000", "0 barrier", "0 bcast 8", "0 send 1 5 8", "0 wait -555 0 -444",
		"1 barrier", "1 bcast 8", "1 recv 0 5 8", "1 compute 2e6", "1 send 0 6 100000",
	}
	s := run(t, keys("workload.file = f | node.proc.frequency = 2GHz", trace...))
	if s.RankSeconds[0] < 1e-3 || s.RankSeconds[0] > 1.1e-3 {
		t.Errorf("rank 0 ends at %g s, but its message is sent after 1 ms", s.RankSeconds[0])
	}
}

func TestACollectiveTakesAsLongInATraceAsAlone(t *testing.T) {
	const ranks = 11
	for name, line := range map[string]string{"reduce": "reduce 4096 0 0 0", "bcast": "bcast 32768 0", "alltoall": "alltoall 32768 32768"} {
		var lines []string
		for r := range ranks {
			lines = append(lines, strconv.Itoa(r)+" "+line)
		}
		for _, a := range collective.Algorithms(name) {
			common := "defaults = bare | workload.ranks = 11 | workload.ppn = 3 | node.proc.reduce_bandwidth = 1GB/s | workload.segment = 4KiB | workload.algorithm = " + a.Name
			alone := keys(common + " | workload.size = 32KiB | workload.collective = " + name)
			if _, err := prepare(alone); err != nil {
				continue // it does not fit the ranks
			}
			if got, want := run(t, keys(common+" | workload.file = f", lines...)), run(t, alone); !slices.Equal(got.RankSeconds, want.RankSeconds) {
				t.Errorf("%s %s: %g s in a trace, %g s alone", name, a.Name, got.Seconds, want.Seconds)
			}
		}
	}
}

// SimGrid 3.32 replays the sample in 435 µs on its torus-4x3x2.xml, with the model CM02 and no cross-traffic.
// Its sends below 64 KiB return at once.
func TestTheSampleTraceTakesSimGridsTime(t *testing.T) {
	p, err := platform.Import("torus.xml", reftest.Read(t, "simgrid", "samples", "torus-4x3x2.xml"))
	if err != nil {
		t.Fatal(err)
	}
	if s := run(t, sampleTrace(t, p.Config+"\nswitch.flow.eager_limit = 65535")); !near(s.Seconds, 435e-6, 0.5e-6) {
		t.Errorf("%g s", s.Seconds)
	}
}

func sampleTrace(t *testing.T, text string) config.Source {
	t.Helper()
	return config.Source{Text: "workload.file = index.txt\n" + text, FS: reftest.FS(t, "simgrid/samples/ti-mixed-4ranks")}
}

func TestALinkCarriesTheFilesOfAnIndex(t *testing.T) {
	files, err := workload.Files(enginetest.Prepare(t, sampleTrace(t, "")).Config)
	if err != nil || len(files) != 5 {
		t.Fatalf("%d files, %v", len(files), err)
	}
	run(t, config.Source{Text: "workload.file = index.txt", FS: files})
}

// replayed exports a workload as GOAL, and checks that the file replays to the same messages, and
// to the same time on every rank unless the export warns that it cannot.
func replayed(t *testing.T, machine string, src config.Source) (exact bool) {
	t.Helper()
	src.Text += "\n" + machine
	x, err := prepare(src)
	if err != nil {
		return false // an algorithm that does not fit the ranks
	}
	var text strings.Builder
	warnings, err := x.Workload.WriteGOAL(&text, x.Config.Node.Proc)
	if err != nil {
		t.Fatal(err)
	}
	want, got := run(t, src), run(t, keys("workload.file = f\n"+machine, text.String()))
	same := slices.EqualFunc(got.RankSeconds, want.RankSeconds, func(a, b float64) bool { return near(a, b, 1e-14) })
	if got.Messages != want.Messages || got.Bytes != want.Bytes || !same && len(warnings) == 0 {
		t.Errorf("%q: %d messages in %g s replay as %d in %g s", src.Text, want.Messages, want.Seconds, got.Messages, got.Seconds)
	}
	return len(warnings) == 0
}

func TestExportsReplayToTheSameTime(t *testing.T) {
	machines := []string{
		"defaults = bare\nworkload.ranks = 12\nworkload.ppn = 2", "defaults = bare\nworkload.ranks = 8\nswitch.name = flow",
		"defaults = bare\nworkload.ranks = 7\nswitch.name = logp",
	}
	cases, exact := 0, 0
	for _, name := range collective.Collectives() {
		for _, a := range collective.Algorithms(name) {
			size := []string{"96", "3KiB", "24KiB", "96KiB"}[cases%4]
			if replayed(t, machines[cases%3], keys("workload.collective = "+name+" | workload.algorithm = "+a.Name+" | workload.size = "+size)) {
				exact++
			}
			cases++
		}
	}
	if t.Logf("%d of %d exports are exact", exact, cases); exact < cases*2/3 {
		t.Errorf("only %d of %d exports are exact", exact, cases)
	}
	if !replayed(t, machines[0], keys("workload.sequence = 2 x (compute 3us, halo 16KiB, bcast 1KiB, random)")) {
		t.Error("the export of a sequence is not exact")
	}
}

func TestAnExportRoundsReductionsWithoutAWarning(t *testing.T) {
	src := keys("workload.ranks = 8 | workload.algorithm = recursive_doubling | workload.size = 1000 | node.proc.reduce_bandwidth = 7GB/s")
	x, err := prepare(src)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if warnings, err := x.Workload.WriteGOAL(&text, x.Config.Node.Proc); err != nil || len(warnings) > 0 {
		t.Fatal(warnings, err)
	}
	if want, got := run(t, src), run(t, keys("workload.ranks = 8 | workload.file = f", text.String())); !near(got.Seconds, want.Seconds, 1e-9) {
		t.Errorf("%g s replay as %g s", want.Seconds, got.Seconds)
	}
}

func TestATraceExportsAsGOAL(t *testing.T) {
	if !replayed(t, "defaults = bare\nnode.proc.frequency = 1GHz", sampleTrace(t, "")) {
		t.Error("the export is not exact")
	}
}

func TestReferenceSchedulesReplayAsRecorded(t *testing.T) {
	rows, err := csv.NewReader(strings.NewReader(reftest.Read(t, "sst-macro", "times.csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for i, row := range rows {
		if !strings.Contains(row[0], "_torus") || i%5 != 0 { // a sample: the engine's own tests run them all
			continue
		}
		src := config.Source{Text: reftest.Read(t, "sst-macro", row[0]), FS: reftest.FS(t, "sst-macro"), Overrides: []string{"workload.file=" + row[1]}}
		if want, _ := strconv.ParseFloat(row[5], 64); !near(run(t, src).Seconds, want, want*1e-6) {
			t.Errorf("%s: %g s, want %g", row[0], run(t, src).Seconds, want)
		}
	}
}
