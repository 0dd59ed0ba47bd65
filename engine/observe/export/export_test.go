package export

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"math"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/result"
	"github.com/toruscope/toruscope/engine/support/enginetest"
	"github.com/toruscope/toruscope/engine/support/input"
)

var files = input.Files{
	// Rank 1 never receives the second message.
	"stray.goal": "num_ranks 2\nrank 0 {\na: send 8b to 1 tag 1\nb: send 8b to 1 tag 2\nc: calc 90000\n}\nrank 1 {\na: recv 8b from 0 tag 1\n}\n",
	"named.net": "Switch 4 \"=cmd|calc\"\n[1] \"@node\"[1]\n[2] \"+two\"[2]\n\nSwitch 4 \"+two\"\n[1] \"-node\"[1]\n[2] \"=cmd|calc\"[2]\n\n" +
		"Hca 1 \"@node\"\n[1] \"=cmd|calc\"[1]\n\nHca 1 \"-node\"\n[1] \"+two\"[1]\n",
}

var experiments = []string{
	"topology.geometry=3x3 workload.algorithm=smp_rsag_lr workload.ppn=3",
	"topology.geometry=8x8 switch.name=logp workload.algorithm=ring", // long enough to be written in several batches
	"topology.geometry=4x4 switch.name=flow workload.collective=alltoall",
	"topology.geometry=2x2 workload.file=stray.goal",
	"topology.geometry=2x2 node.app1.name=sendrecv node.app1.launch_cmd=aprun\t-n\t2\t-N\t1",
}

func prepare(t testing.TB, settings string) *engine.Experiment {
	t.Helper()
	return enginetest.Prepare(t, config.Source{Text: strings.ReplaceAll(settings, " ", "\n"), FS: files})
}

func write(t *testing.T, settings string, format Format) (*bytes.Buffer, *result.Result) {
	t.Helper()
	var out bytes.Buffer
	r, err := Run(t.Context(), prepare(t, settings), engine.Options{}, File{format, &out})
	if err != nil {
		t.Fatal(err)
	}
	return &out, r
}

func number(t *testing.T, text string) float64 {
	t.Helper()
	x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func TestPajeIsInOrderAndPaired(t *testing.T) {
	for _, settings := range experiments {
		trace, r := write(t, settings, Paje)
		now, links, open := 0.0, int64(0), map[string]bool{}
		for line := range strings.Lines(trace.String()) {
			fields := strings.Fields(line)
			if !slices.Contains([]string{"7", "11", "15", "16"}, fields[0]) {
				continue
			}
			if number(t, fields[1]) < now {
				t.Fatalf("%s: time goes back from %v at %q", settings, now, line)
			}
			if now = number(t, fields[1]); len(fields) < 7 {
				continue
			}
			if starts := fields[0] == "15"; open[fields[6]] == starts {
				t.Fatalf("%s: %q has no partner", settings, line)
			} else if open[fields[6]] = starts; !starts {
				links++
			}
		}
		if links != r.Summary.Messages || len(open) != int(links) || math.Abs(now-r.Summary.Seconds) > 0.51e-9 {
			t.Errorf("%s: %d links until %v s, want %d until %v s", settings, links, now, r.Summary.Messages, r.Summary.Seconds)
		}
	}
}

func TestPajengReadsTheTrace(t *testing.T) {
	if _, err := exec.LookPath("pj_dump"); err != nil {
		if os.Getenv("CI") != "" && runtime.GOOS != "js" {
			t.Fatal(err)
		}
		t.Skip("pj_dump is not installed")
	}
	for _, settings := range experiments {
		trace, r := write(t, settings, Paje)
		dump := exec.CommandContext(t.Context(), "pj_dump")
		dump.Stdin = trace
		out, err := dump.CombinedOutput()
		if links := bytes.Count(out, []byte("\nLink,")); err != nil || int64(links) != r.Summary.Messages {
			t.Errorf("%s: %d links of %d, %v: %.300s", settings, links, r.Summary.Messages, err, out)
		}
	}
}

func TestPerfettoFlowsArePairedAndSlicesNest(t *testing.T) {
	type event struct {
		Ph, Cat, Name string
		Tid, ID       int
		Ts, Dur       float64
	}
	for _, settings := range experiments {
		out, r := write(t, settings, Perfetto)
		var trace struct{ TraceEvents []event }
		if err := json.Unmarshal(out.Bytes(), &trace); err != nil {
			t.Fatal(err)
		}
		phases, flows := map[int][]event{}, map[int]string{}
		for _, e := range trace.TraceEvents {
			if e.Cat == "phase" {
				phases[e.Tid] = append(phases[e.Tid], e)
			} else if e.Name == "message" {
				flows[e.ID] += e.Ph
			}
		}
		for _, e := range trace.TraceEvents {
			holds := func(phase event) bool { return phase.Ts <= e.Ts && e.Ts+e.Dur < phase.Ts+phase.Dur+1e-4 }
			if (e.Cat == "wait" || e.Cat == "busy") && !slices.ContainsFunc(phases[e.Tid], holds) || e.Name == "message" && flows[e.ID] != "sf" {
				t.Fatalf("%s: stray event %+v", settings, e)
			}
		}
		if int64(len(flows)) != r.Summary.Messages {
			t.Errorf("%s: %d flows, want %d", settings, len(flows), r.Summary.Messages)
		}
	}
}

func column(t *testing.T, table [][]string, name string) (sum float64) {
	for _, row := range table[1:] {
		sum += number(t, row[slices.Index(table[0], name)])
	}
	return sum
}

func readCSV(t *testing.T, settings string, format Format) ([][]string, *result.Result) {
	t.Helper()
	out, r := write(t, settings, format)
	table, err := csv.NewReader(out).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return table, r
}

func TestTablesAgreeWithTheResult(t *testing.T) {
	ranks, r := readCSV(t, experiments[0], RanksCSV)
	if len(ranks) != 1+27 || column(t, ranks, "sent_bytes") != float64(r.Summary.Bytes) || column(t, ranks, "received_messages") != float64(r.Summary.Messages) ||
		math.Abs(column(t, ranks, "seconds")/27/r.Summary.AvgSeconds-1) > 1e-9 {
		t.Errorf("ranks: %q", ranks)
	}
	links, _ := readCSV(t, experiments[0], LinksCSV)
	busiest := r.Summary.Busiest
	if row := links[1+4*int(busiest.Src)+busiest.Port]; len(links) != 1+36 || number(t, row[5]) != float64(busiest.Bytes) || number(t, row[6]) != busiest.Utilisation {
		t.Errorf("%d rows; the busiest link is %q, want %+v", len(links), row, busiest)
	}
}

func TestNamesAreNotFormulas(t *testing.T) {
	for _, format := range []Format{LinksCSV, RanksCSV} {
		table, _ := readCSV(t, "topology.name=file topology.file=named.net", format)
		cells := slices.Concat(table...)
		if !slices.Contains(cells, "'=cmd|calc") || slices.ContainsFunc(cells, func(c string) bool { return strings.IndexAny(c, "=+-@") == 0 }) {
			t.Errorf("%v: %q", format, table)
		}
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestFailedWriteIsReported(t *testing.T) {
	for format := range Format(len(formats)) {
		if _, err := Run(t.Context(), prepare(t, experiments[1]), engine.Options{}, File{format, fullDisk{}}); !errors.Is(err, errFull) {
			t.Errorf("%v: got %v", format, err)
		}
	}
}

func BenchmarkExport(b *testing.B) {
	for _, shape := range []string{"8x8x8", "16x16x20"} {
		x := prepare(b, "switch.name=logp workload.algorithm=simgrid:rdb topology.geometry="+shape)
		for format := range Format(len(formats)) {
			b.Run(shape+"/"+format.FileName(), func(b *testing.B) {
				for b.Loop() {
					if _, err := Run(b.Context(), x, engine.Options{}, File{format, io.Discard}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
