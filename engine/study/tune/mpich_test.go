//go:build linux

package tune

import (
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/units"
)

// mpichJob runs testdata/calls.c under MPICH, which takes this machine for several nodes. Only messages between nodes can be seen.
type mpichJob struct {
	host
	ranks, perNode int
	base           *engine.Base
}

func newMPICHJob(t *testing.T, ranks, perNode int) mpichJob {
	t.Helper()
	if _, err := exec.LookPath("mpichversion"); err != nil || testing.Short() {
		t.Skip("this test is long, and needs MPICH on PATH")
	}
	h := host{t, t.TempDir()}
	if version := h.shell("mpichversion"); !strings.Contains(version, "ucx") {
		t.Skipf("this test needs an MPICH that was built with UCX, not %s", version)
	}
	source, _ := filepath.Abs("testdata/calls.c")
	h.shell(`MPICH_CC=cc mpicc -rdynamic -o calls "$1" -ldl -Wl,-rpath,"$(dirname "$(command -v mpichversion)")/../lib"`, source)
	return mpichJob{h, ranks, perNode, baseOf(t, fmt.Sprintf("workload.ranks = %d\nworkload.ppn = %d", ranks, perNode))}
}

// strays makes the calls of a report's rows after setUp, and describes those whose messages are not the schedule's.
func (j mpichJob) strays(setUp string, r *Report) (list []string) {
	j.t.Helper()
	args, calls := expected(j.t, j.base, r)
	byRank := j.shell(fmt.Sprintf(`%s; MPIR_CVAR_CH4_NETMOD=ucx UCX_TLS=self,posix MPIR_CVAR_NUM_CLIQUES=%d MPIR_CVAR_CLIQUES_BY_BLOCK=1 `+
		`MPIR_CVAR_ENABLE_HEAVY_YIELD=1 mpiexec -launcher fork -outfile-pattern out.%%r -n %d ./calls "$@"; cat out.*; rm out.*`, setUp, j.ranks/j.perNode, j.ranks), args...)
	byCall := make([]string, len(calls))
	for i, lines := range strings.Split(byRank, "call\n")[1:] {
		byCall[i%len(calls)] += lines
	}
	for i, want := range calls {
		maps.DeleteFunc(want, func(pair [2]int, _ [2]int64) bool { return pair[0]/j.perNode == pair[1]/j.perNode })
		if got := parseTraffic(byCall[i]); !maps.Equal(got, want) {
			list = append(list, fmt.Sprintf("%v sent %v in place of %v", args[2*i:2*i+2], got, want))
		}
	}
	return list
}

func (j mpichJob) check(setUp string, r *Report) {
	j.t.Helper()
	for _, stray := range j.strays(setUp, r) {
		j.t.Errorf("after %q, %s", setUp, stray)
	}
}

// defaults returns a report that leaves every choice to MPICH, on both sides of each bound of its rules.
func (j mpichJob) defaults() *Report {
	r := &Report{Setup: Setup{Library: MPICH, Ranks: j.ranks}}
	for _, name := range append(MPICH.Collectives(), "gather", "scatter") {
		sizes := []units.Bytes{0, 8, 256, 2 * units.KiB, 12 * units.KiB, 32 * units.KiB, 512 * units.KiB}
		switch each := units.Bytes(j.ranks) * 8; name {
		case "barrier":
			sizes = sizes[:1]
		case "allgather", "reduce_scatter":
			sizes = []units.Bytes{0, (80*units.KiB - 1) / each * 8, (512*units.KiB - 1) / each * 8}
		}
		for _, size := range sizes {
			// With the end of the range before it, this row gives one call at the bound, and one above.
			r.Rows = append(r.Rows, Row{Point: Point{Library: MPICH, Collective: name, Size: size + 8}, Trial: Trial{Choice: Untuned()}})
		}
	}
	return r
}

func TestMPICHFollowsTheExport(t *testing.T) {
	const source = ". ./" + MPICHShell
	for _, shape := range [][2]int{{6, 1}, {8, 1}, {8, 2}, {9, 3}} {
		t.Run(fmt.Sprintf("%d ranks, %d a node", shape[0], shape[1]), func(t *testing.T) {
			j := newMPICHJob(t, shape[0], shape[1])
			report := everyChoice(t, j.base, MPICH, j.ranks, MPICH.Collectives())
			j.export(report)
			j.check(source, report)
			if len(j.strays("true", report)) == 0 {
				t.Error("MPICH sends the same without the settings, so this test proves nothing")
			}
			j.check("true", j.defaults())

			// Communicators of other sizes keep MPICH's own choices. So does reduce, which stands for the collectives that were not tuned.
			report.Ranks++
			report.Rows = slices.DeleteFunc(report.Rows, func(row Row) bool { return row.Collective == "reduce" })
			j.export(report)
			j.check(source, j.defaults())
		})
	}
}
