//go:build linux

package tune

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/units"
)

// The libraries may run on after a bad file as if nothing were wrong, so these tests
// compare the messages that they really send with those of the schedules that were chosen.

const realRanks = 6

// traffic is, by sender and receiver, the number of messages and their bytes.
type traffic map[[2]int][2]int64

func (tr traffic) add(src, dst int, messages, bytes int64) {
	if pair := [2]int{src, dst}; src != dst && messages > 0 {
		tr[pair] = [2]int64{tr[pair][0] + messages, tr[pair][1] + bytes}
	}
}

// everyChoice returns a report that gives each of a library's algorithms two sizes, with different knobs.
func everyChoice(t *testing.T, base *engine.Base, l Library, ranks int, collectives []string) *Report {
	t.Helper()
	r := &Report{Setup: Setup{Library: l, Ranks: ranks, Memory: "host", Machine: "test"}}
	for _, name := range collectives {
		p := Point{Library: l, Collective: name, Shunned: l.shunned(name, collectives)}
		for i, a := range slices.Repeat(l.algorithms(name), 2) {
			p.Size = units.Bytes(i+1) * 8 * units.Bytes(ranks) * 256
			candidates, err := p.candidates(base, ranks, Choice{})
			if err != nil {
				t.Fatal(err)
			}
			candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.Algorithm != a.name || c.oneRadix && c.Radix != 3 })
			if len(candidates) > 0 && (name != "barrier" || len(r.Rows) == 0 || r.Rows[len(r.Rows)-1].Collective != name) {
				r.Rows = append(r.Rows, Row{Point: p, Trial: Trial{Choice: candidates[(i*5+1)%len(candidates)].Choice}})
			}
		}
	}
	return r
}

// expected returns the arguments of testdata/calls.c for both ends of each row's range, and the traffic that each call should cause.
func expected(t *testing.T, base *engine.Base, r *Report) (args []string, calls []traffic) {
	t.Helper()
	for i, row := range r.Rows {
		sizes := []units.Bytes{row.Size}
		if i+1 < len(r.Rows) && r.Rows[i+1].Collective == row.Collective {
			step := units.Bytes(8 * r.Ranks) // UCC's ring needs a count that the ranks divide
			if r.Library == MPICH {
				step = 8
			}
			sizes = append(sizes, max(row.Size, r.Rows[i+1].Size-step))
		}
		for _, row.Size = range sizes {
			x, err := base.Prepare(row.Overrides(base.Config, row.Choice)...)
			if err != nil {
				t.Fatal(err)
			}
			sends, _ := x.Workload.Sends()
			want := traffic{}
			calls = append(calls, want)
			for _, s := range sends {
				want.add(int(s.Src), int(s.Dst), 1, int64(s.Bytes))
			}
			name := row.Collective
			if name == "reduce_scatter" && r.Library == UCC {
				name += "_block" // the call that Open MPI hands to UCC's reduce_scatter
			}
			args = append(args, name, fmt.Sprint(int64(row.Size)))
		}
	}
	return args, calls
}

// host runs testdata/calls.c on this machine, over shared memory.
type host struct {
	t   *testing.T
	dir string
}

func newHost(t *testing.T, tools ...string) host {
	t.Helper()
	for _, tool := range append(tools, "cc", "mpicc", "mpirun") {
		if _, err := exec.LookPath(tool); err != nil || testing.Short() {
			t.Skipf("this test is long, and needs %s on PATH", tool)
		}
	}
	h := host{t, t.TempDir()}
	if version := h.shell("mpirun --version"); !strings.Contains(version, "(Open MPI) 5.") {
		t.Skipf("this test needs Open MPI 5, not %s", version)
	}
	source, _ := filepath.Abs("testdata/calls.c")
	h.shell(`OMPI_CC=cc mpicc -rdynamic -o calls "$1" -ldl`, source)
	return h
}

func (h host) shell(script string, args ...string) string {
	h.t.Helper()
	ctx, cancel := context.WithTimeout(h.t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", append([]string{"-ec", script, "sh"}, args...)...)
	cmd.Dir, cmd.WaitDelay = h.dir, time.Second
	out, err := cmd.CombinedOutput()
	if err != nil {
		h.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

func (h host) export(r *Report) {
	h.t.Helper()
	files, err := r.Files(h.dir)
	for i := 0; i < len(files) && err == nil; i++ {
		err = os.WriteFile(filepath.Join(h.dir, files[i].Name), []byte(files[i].Text), 0o600)
	}
	if err != nil {
		h.t.Fatal(err)
	}
}

var mpirun = fmt.Sprint("mpirun --allow-run-as-root --oversubscribe --bind-to none --mca btl self,sm --mca mpi_yield_when_idle 1 -n ", realRanks)

// observe runs the calls after setUp, a line of shell, and returns what was sent.
func (h host) observe(l Library, setUp string, args []string) traffic {
	h.t.Helper()
	script := `UCC_TLS=ucp UCX_TLS=self,posix ` + mpirun + ` --mca pml ob1 --mca coll_ucc_enable 1 --mca coll_ucc_priority 100 ./calls "$@"`
	if l == OpenMPI {
		script = mpirun + ` --mca pml ob1,monitoring --mca pml_monitoring_enable 2 --mca pml_monitoring_enable_output 3` +
			` --mca pml_monitoring_filename seen ./calls "$@"; cat seen.*.prof`
	}
	return parseTraffic(h.shell(setUp+"; "+script, args...))
}

func parseTraffic(output string) traffic {
	seen := traffic{}
	for line := range strings.Lines(output) {
		var src, dst int
		var messages, bytes int64
		var class rune // I for a collective's own, or E, which is where persistent sends are counted
		if _, err := fmt.Sscanf(line, "recv %d %d %d", &src, &dst, &bytes); err == nil {
			seen.add(src, dst, 1, bytes)
		} else if _, err := fmt.Sscanf(line, "%c %d %d %d bytes %d msgs", &class, &src, &dst, &bytes, &messages); err == nil && (class == 'I' || class == 'E') {
			seen.add(src, dst, messages, bytes)
		}
	}
	return seen
}

// check exports every algorithm of some collectives, and compares what is sent after setUp with what was chosen.
func (h host) check(l Library, setUp string, collectives ...string) {
	h.t.Helper()
	base := baseOf(h.t, fmt.Sprint("workload.ranks = ", realRanks))
	report := everyChoice(h.t, base, l, realRanks, collectives)
	h.export(report)
	args, calls := expected(h.t, base, report)
	want := traffic{}
	for _, call := range calls {
		for pair, sent := range call {
			want.add(pair[0], pair[1], sent[0], sent[1])
		}
	}
	if got := h.observe(l, setUp, args); !maps.Equal(got, want) {
		h.t.Errorf("after %q, %s sent\n%v\nin place of\n%v", setUp, l.Title(), got, want)
	}
	if len(collectives) == len(l.Collectives()) && maps.Equal(h.observe(l, "true", args), want) {
		h.t.Error("the library sends the same without the settings, so this test proves nothing")
	}
	h.t.Logf("%d rules, %d calls", len(report.Rows), len(args)/2)
}

func TestOpenMPIFollowsTheExport(t *testing.T) {
	newHost(t).check(OpenMPI, ". ./"+OMPIShell, OpenMPI.Collectives()...)
}

func TestUCCFollowsTheExports(t *testing.T) {
	h := newHost(t, "ucc_info")
	h.check(UCC, ". ./"+UCCShell, UCC.Collectives()...)
	for _, fitALine := range [][]string{{"allreduce", "bcast", "barrier", "gather", "reduce_scatter"}, {"reduce", "allgather", "alltoall"}} {
		h.check(UCC, "export UCC_CONFIG_FILE=$PWD/"+UCCConf, fitALine...)
	}
}
