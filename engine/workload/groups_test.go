package workload_test

import (
	"fmt"
	"testing"

	"github.com/toruscope/toruscope/engine/support/enginetest"
)

func TestGroupsLieAlongTheGrid(t *testing.T) {
	const shift = "workload.ranks = 12 | workload.grid = [3,2,2] | workload.collective = shift | workload.over = "
	for over, want := range map[string]string{
		"0":     "[1 2 0 4 5 3 7 8 6 10 11 9]",
		"1":     "[3 4 5 0 1 2 9 10 11 6 7 8]",
		"[2,0]": "[1 2 6 4 5 9 7 8 0 10 11 3]",
	} {
		sends, err := enginetest.Prepare(t, keys(shift+over)).Workload.Sends()
		var to []int
		for _, s := range sends {
			to = append(to, int(s.Dst))
		}
		if got := fmt.Sprint(to); err != nil || got != want {
			t.Errorf("over %s: the ranks send to %s (%v), want %s", over, got, err, want)
		}
	}
}

// The planes of a torus share no link, so each takes the time that it would take as a machine of its own.
func TestAnAlgorithmSeesItsGroupsNodesAndShape(t *testing.T) {
	for _, algorithm := range []string{"bucket", "swing", "two_level", "simgrid:smp_rsag_lr"} {
		common := "switch.name = flow | node.nic.injection.ports = 4 | workload.ppn = 2 | workload.size = 192KiB | workload.algorithm = " + algorithm
		plane := run(t, keys(common+" | topology.geometry = [4,3]"))
		src := keys(common + " | topology.geometry = [4,5,3] | workload.grid = [2,4,5,3] | workload.over = [0,1,3]")
		if all := run(t, src); !near(all.Seconds, plane.Seconds, 1e-12) || all.Messages != 5*plane.Messages {
			t.Errorf("%s: five planes send %d messages in %g s, and one %d in %g s", algorithm, all.Messages, all.Seconds, plane.Messages, plane.Seconds)
		}
		if verdict := enginetest.Prepare(t, src).Workload.Prove(); !verdict.Verified {
			t.Errorf("%s: %s", algorithm, verdict.Text)
		}
	}
}

func TestGroupsShareOneNetwork(t *testing.T) {
	const ring = "defaults = bare | switch.name = flow | topology.geometry = [16] | workload.size = 8MiB | workload.grid = [4,4] | workload.sequence = shift "
	// Along dimension 1 each message goes four hops, so four groups share every link.
	if rows, columns := run(t, keys(ring+"over=0")).Seconds, run(t, keys(ring+"over=1")).Seconds; !near(columns/rows, 4, 0.05) {
		t.Errorf("rows take %g s, and columns %g s", rows, columns)
	}
}

func TestACallMayLeaveTheWorkloadsGroups(t *testing.T) {
	s := run(t, keys("workload.ranks = 12 | workload.grid = [3,4] | workload.over = 0 | workload.sequence = incast, incast over=all"))
	if s.Messages != 4*2+11 {
		t.Errorf("%d messages", s.Messages)
	}
}
