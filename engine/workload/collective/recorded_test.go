package collective

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/engine/support/reftest"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// recording is one run of a real library, with the sends or the receives of each rank in order.
type recording struct {
	Collective, Algorithm, Status, Radix string
	Ranks, PPN, Root                     int
	Bytes, Segment                       units.Bytes
	Element                              units.Bytes `json:"element_bytes"`
	Sends, Receives                      [][3]int64  // rank, peer and bytes
}

func opsOf(p *Plan, kind program.Kind) (ops [][3]int64) {
	eachOp(p, func(r program.Rank, op program.Op) {
		if op.Kind == kind {
			ops = append(ops, [3]int64{int64(r), int64(op.Peer), int64(op.Bytes)})
		}
	})
	return ops
}

// replay checks recordings, one to a line, and returns how many had sends to compare.
func replay(t *testing.T, lines string) (compared int) {
	for line := range strings.Lines(lines) {
		var run recording
		if err := json.Unmarshal([]byte(line), &run); err != nil {
			t.Fatal(err)
		}
		if run.Algorithm == "pair_rma" { // one-sided, and wrong in every recorded run
			continue
		}
		if !strings.Contains(run.Algorithm, ":") {
			run.Algorithm = "simgrid:" + run.Algorithm
		}
		plan, err := New(Request{
			Collective: run.Collective, Algorithm: run.Algorithm, Size: run.Bytes, Radix: run.Radix, Segment: run.Segment,
			ElementSize: run.Element, Root: run.Root, Layout: blockLayout(run.Ranks, run.PPN),
		})
		want, kind := run.Sends, program.Send
		if run.Receives != nil {
			want, kind = run.Receives, program.Recv
		}
		run.Sends, run.Receives = nil, nil
		// SimGrid gives up on the nodes where they are uneven, and we do not.
		uneven := run.Ranks%run.PPN != 0 && strings.HasPrefix(run.Algorithm, "simgrid:smp_")
		switch {
		case run.Status == "ok" || run.Status == "fallback" && !uneven:
			compared++
			if err != nil {
				t.Errorf("%+v: %v", run, err)
			} else if got := opsOf(plan, kind); !slices.Equal(got, want) {
				t.Errorf("%+v:\n got %v\nwant %v", run, got, want)
			} else if run.Status == "fallback" && plan.Notes == nil {
				t.Errorf("%+v: fell back without a word", run)
			}
		case err != nil:
			if a, _ := Lookup(run.Collective, run.Algorithm); a.Needs == "" || run.Status == "wrong_result" {
				t.Errorf("%+v: %v", run, err)
			}
		case run.Status == "refused" && plan.Chosen == "":
			t.Errorf("%+v: SimGrid refuses this", run)
		default:
			if err := plan.Prove(); err != nil {
				t.Errorf("%+v: %v", run, err)
			}
		}
	}
	return compared
}

func TestSimGridRecordings(t *testing.T) {
	for _, collective := range slices.Concat(Collectives()[:9], []string{"allgatherv", "alltoallv"}) {
		if compared := replay(t, reftest.Read(t, "simgrid", "sends", collective+".jsonl.gz")); compared < 50 {
			t.Errorf("only %d runs of %s were compared", compared, collective)
		}
	}
}

// The files in testdata were recorded from SimGrid 3.32, Open MPI 5.0.11 and UCC 1.8.0 at random sizes and roots.
func TestOtherRecordings(t *testing.T) {
	for _, library := range []string{"simgrid", "simgrid-selectors", "ompi", "ucc"} {
		if compared := replay(t, recorded(t, library)); compared < 100 {
			t.Errorf("only %d runs of %s were compared", compared, library)
		}
	}
}

func recorded(t *testing.T, library string) string {
	lines, err := input.Read(os.DirFS("testdata"), library+".jsonl.gz")
	if err != nil {
		t.Fatal(err)
	}
	return lines
}
