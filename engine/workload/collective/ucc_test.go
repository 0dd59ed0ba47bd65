package collective

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/support/reftest"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

func mustPlan(t testing.TB, r Request) *Plan {
	t.Helper()
	plan, err := New(r)
	if err != nil {
		t.Fatalf("%+v: %v", r, err)
	}
	return plan
}

// receivesOf lists the receives of each rank that has any, as "rank: sender/bytes ...".
func receivesOf(p *Plan) string {
	var b strings.Builder
	last := program.Rank(-1)
	eachOp(p, func(r program.Rank, op program.Op) {
		if op.Kind != program.Recv {
			return
		}
		if r != last {
			fmt.Fprintf(&b, "\n%d:", r)
		}
		fmt.Fprintf(&b, " %d/%d", op.Peer, op.Bytes)
		last = r
	})
	return strings.TrimSpace(b.String())
}

func TestUCCObservedReceives(t *testing.T) {
	cases := strings.Split(reftest.Read(t, "collectives", "ucc-observed.txt"), "\n[")[1:]
	if len(cases) != 35 {
		t.Fatalf("found %d cases", len(cases))
	}
	for _, text := range cases {
		title, want, _ := strings.Cut(text, "]")
		var r Request
		if _, err := fmt.Sscanf(title, "%s %s ranks=%d radix=%s bytes=%d", &r.Collective, &r.Algorithm, &r.Layout.Ranks, &r.Radix, &r.Size); err != nil {
			t.Fatal(err)
		}
		if r.Algorithm = "ucc:" + r.Algorithm; strings.HasSuffix(r.Collective, "reduce") {
			r.ElementSize = 4
		}
		if got := receivesOf(mustPlan(t, r)); got != strings.TrimSpace(want) {
			t.Errorf("%s:\n%s\nwant%s", title, got, want)
		}
	}
}

func TestUCCAutomaticRadix(t *testing.T) {
	for _, c := range []struct {
		ranks, perNode int
		memory         string
		want           int
	}{
		{2, 1, "", 2}, {3, 1, "", 3}, {4, 1, "", 4}, {6, 1, "", 3}, {8, 1, "", 4}, {10, 1, "", 5}, {24, 1, "", 6}, {96, 1, "", 12},
		{127, 1, "", 127}, {512, 1, "", 4}, {1000, 1, "cuda", 10},
		{64, 8, "host", 2}, {64, 8, "cuda", 4}, {24, 4, "host", 3}, {24, 8, "host", 6},
	} {
		plan := mustPlan(t, Request{
			Collective: "bcast", Algorithm: "ucc:sag_knomial", Size: units.MiB, Radix: "auto", Memory: c.memory, Layout: blockLayout(c.ranks, c.perNode),
		})
		if plan.Radix != c.want || !strings.Contains(plan.Notes[0], " is "+strconv.Itoa(c.want)) {
			t.Errorf("%+v: radix %d, %q", c, plan.Radix, plan.Notes)
		}
	}
}

func TestOnlyTheDefaultIsSparedAHugeRadix(t *testing.T) {
	for request, want := range map[[2]string]int{{"", ""}: 4, {"", "auto"}: 127, {"sra_knomial", ""}: 127} {
		plan := mustPlan(t, Request{Collective: "allreduce", Algorithm: request[0], Radix: request[1], Size: units.MiB, Layout: blockLayout(127, 1)})
		if plan.Radix != want {
			t.Errorf("algorithm and radix %q: radix %d, want %d", request, plan.Radix, want)
		}
	}
}
