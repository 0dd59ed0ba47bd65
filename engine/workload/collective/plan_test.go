package collective

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

func Example() {
	plan, err := New(Request{Collective: "MPI_Bcast", Algorithm: "knomial", Radix: "3", Size: units.KiB, Layout: Layout{Ranks: 9}})
	if err != nil {
		panic(err)
	}
	plan.List(3, func(step *program.Step, _ [][]Span) {
		for _, op := range step.Ops {
			fmt.Println([]string{"send to", "receive from"}[op.Kind], op.Peer)
		}
	})
	fmt.Println("correct:", plan.Prove() == nil)
	// Output:
	// receive from 0
	// send to 5
	// send to 4
	// correct: true
}

func TestNames(t *testing.T) {
	for _, c := range [][3]string{
		{"", "", "allreduce sra_knomial"},
		{"Broadcast", "Binomial_Tree", "bcast simgrid:binomial_tree"},
		{"MPI_Allreduce", "smp_rsag_lr", "allreduce simgrid:smp_rsag_lr"},
		{"all-to-all", "SimGrid:RING", "alltoall simgrid:ring"},
		{"allgather", "ring", "allgather ring"},
		{"bcast", "ntsl", "bcast simgrid:NTSL"},
		{"MPI_Reduce_scatter_block", "openmpi:nonoverlapping", "reduce_scatter ompi:non-overlapping"},
		{"ping-pong", "default", "pingpong pingpong"},
	} {
		plan := mustPlan(t, Request{Collective: c[0], Algorithm: c[1], Size: 64, Layout: Layout{Ranks: 4}})
		if got := plan.Collective + " " + plan.Algorithm; got != c[2] {
			t.Errorf("%q, %q is %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestEveryRowIsCompleteAndFound(t *testing.T) {
	everyAlgorithm(t, func(t *testing.T, collective string, a Algorithm, _ *rand.Rand) {
		if a.Help == "" || a.Cost == "" || a.Source == "" {
			t.Errorf("incomplete: %+v", a)
		}
		for _, name := range append(a.Aliases, strings.ToUpper(a.Name)) {
			if found, err := Lookup(collective, name); err != nil || found.Name != a.Name {
				t.Errorf("%s finds %q, %v", name, found.Name, err)
			}
		}
	})
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		request   Request
		key, want string
	}{
		{Request{Collective: "alreduce"}, keyCollective, "did you mean allreduce?"},
		{Request{Algorithm: "smp_rsag_rl"}, keyAlgorithm, "did you mean simgrid:smp_rsag_lr?"},
		{Request{Algorithm: "ucc:fastest"}, keyAlgorithm, "use ucc:default, ucc:knomial, ucc:sra_knomial, ucc:dbt or ucc:ring"},
		{Request{Collective: "bcast", Algorithm: "fastest"}, keyAlgorithm, "use knomial, binomial"},
		{Request{Collective: "alltoall", Algorithm: "basic_linear"}, keyAlgorithm, "use simgrid:basic_linear or ompi:linear"},
		{Request{Collective: "alltoall", Algorithm: "simgrid:pair"}, keyAlgorithm, "power of two, which does not hold for 0 B on 6 ranks; use simgrid:ring"},
		{Request{Collective: "bcast", Root: 6}, keyRoot, "from 0 to 5"},
		{Request{Size: 10, ElementSize: 4}, keyElement, "whole number of elements"},
		{Request{Size: math.MaxInt64}, keySize, "limit"},
		{Request{Radix: "1"}, keyRadix, "from 2 up"},
		{Request{Memory: "disk"}, keyMemory, "host or cuda"},
		{Request{Collective: "bcast", Algorithm: "pipeline", Size: 1 << 40, Segment: 1}, keySegment, "limit"},
		{Request{Algorithm: "two_level", InNode: Level{Algorithm: "ring"}}, keyInNode + ".algorithm", "no reduce algorithm"},
		{Request{Algorithm: "two_level", BetweenNodes: Level{Algorithm: "simgrid:rab1"}}, keyBetween + ".algorithm", "on 3 ranks"},
	} {
		c.request.Layout = blockLayout(6, 2)
		_, err := New(c.request)
		if d := new(diag.Diagnostic); !errors.As(err, &d) || d.Key != c.key || !strings.Contains(d.Error(), c.want) {
			t.Errorf("%+v: got %v, want %s: %s", c.request, err, c.key, c.want)
		}
	}
}

func TestIgnoredKnobsAreReported(t *testing.T) {
	r := Request{Algorithm: "ring", Size: 64, Root: 1, Radix: "4", Segment: 8, Window: 2, InNode: Level{Algorithm: "flat"}, Layout: Layout{Ranks: 4}}
	var keys []string
	for _, w := range mustPlan(t, r).Warnings {
		keys = append(keys, w.Key)
	}
	if want := []string{keyRoot, keyRadix, keySegment, keyWindow, keyInNode + ".algorithm"}; !slices.Equal(keys, want) {
		t.Errorf("warned of %v, want %v", keys, want)
	}
	r.Collective, r.Algorithm, r.InNode = "bcast", "knomial", Level{}
	if warnings := mustPlan(t, r).Warnings; warnings != nil {
		t.Error(warnings)
	}
}

func TestSelectorsSayWhatTheyChose(t *testing.T) {
	for _, c := range []struct {
		collective, algorithm string
		ranks                 int
		size                  units.Bytes
		memory, chosen, why   string
	}{
		{"bcast", "ucc:default", 8, 32767, "", "ucc:knomial", "below 32 KiB"},
		{"bcast", "ucc:default", 8, 32768, "", "ucc:sag_knomial", "from 32 KiB"},
		{"allgather", "ucc:default", 8, 512, "", "ucc:neighbor", "even"},
		{"allgather", "ucc:default", 8, 512, "cuda", "ucc:knomial", "GPU"},
		{"alltoall", "ucc:default", 8, 128, "", "ucc:bruck", "128"},
		{"allreduce", "ompi:default", 512, 2048, "", "ompi:recursive_doubling", "512 to 2047 ranks from 2 KiB below 16 KiB"},
		{"allreduce", "ompi:ring", 8, 8, "", "ompi:recursive_doubling", "too short"},
		{"alltoall", "simgrid:mpich", 7, 32768, "", "simgrid:ring", "simgrid:pair, which needs"},
	} {
		plan := mustPlan(t, Request{Collective: c.collective, Algorithm: c.algorithm, Size: c.size, Memory: c.memory, Layout: Layout{Ranks: c.ranks}})
		if plan.Chosen != c.chosen || !strings.Contains(plan.Notes[0], c.chosen) || !strings.Contains(plan.Notes[0], c.why) {
			t.Errorf("%+v chose %q: %q", c, plan.Chosen, plan.Notes)
		}
	}
}

func TestRadixBySize(t *testing.T) {
	const setting = "0-64k:2, 64K-1MiB:cuda:3, 8, 64k-inf:host:5"
	for _, c := range []struct {
		size   units.Bytes
		device bool
		want   int
	}{{65536, false, 2}, {65537, false, 5}, {65537, true, 3}, {2 * units.MiB, true, 8}} {
		if got, err := radixFor(keyRadix, setting, c.size, c.device); got != c.want || err != nil {
			t.Errorf("%+v: got %d, %v", c, got, err)
		}
	}
}

func FuzzRadix(f *testing.F) {
	for _, seed := range []string{"4", "auto", "0-64k:2,64k-inf:host^cuda:3,auto", "1-0:2", ":", "99999999999", "-:-"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if radix, err := radixFor(keyRadix, text, 1000, false); err == nil && radix != 0 && radix < 2 {
			t.Errorf("%q gives radix %d", text, radix)
		}
	})
}

// steps writes a rank's steps as "phase: >peer/bytes <peer/bytes", leaving out those that only copy.
func steps(p *Plan, rank program.Rank) (list []string) {
	p.List(rank, func(step *program.Step, _ [][]Span) {
		text := step.Phase + ":"
		for _, op := range step.Ops {
			text += fmt.Sprintf(" %c%d/%d", "><"[op.Kind], op.Peer, op.Bytes)
		}
		if len(step.Ops) > 0 {
			list = append(list, text)
		}
	})
	return list
}

func TestSteps(t *testing.T) {
	for _, c := range []struct {
		request Request
		rank    program.Rank
		want    string
	}{
		{Request{Algorithm: "simgrid:rdb", Size: 8, Layout: Layout{Ranks: 4}}, 1, "exchange: >0/8 <0/8|exchange: >3/8 <3/8"},
		{Request{Algorithm: "simgrid:lr", Size: 16, Layout: Layout{Ranks: 2}}, 0, "reduce-scatter: >1/8 <1/8|allgather: >1/8 <1/8"},
		{Request{Collective: "alltoall", Algorithm: "simgrid:ring", Size: 1, Layout: Layout{Ranks: 3}}, 0, "exchange: >1/1 <2/1|exchange: >2/1 <1/1"},
		{Request{Collective: "bcast", Algorithm: "simgrid:binomial_tree", Size: 1, Layout: Layout{Ranks: 8}}, 4, "bcast: <0/1|bcast: >6/1|bcast: >5/1"},
		{Request{Collective: "bcast", Algorithm: "sst:default", Size: 1, Layout: Layout{Ranks: 8}}, 4, "bcast: <0/1|bcast: >6/1 >5/1"},
		{Request{Algorithm: "sst:default", Size: 12, ElementSize: 12, Layout: Layout{Ranks: 3}}, 0, "reduce-scatter: >1/0 <1/12 >2/0 <2/0|allgather: >1/12 <1/0 >2/0 <2/0"},
		{
			Request{Algorithm: "smp_rsag_lr", Size: 24, Layout: blockLayout(5, 3)}, 0,
			"reduce in node: <1/24|reduce in node: <2/24|reduce-scatter: >3/16 <3/8|allgather: >3/8 <3/16|bcast in node: >2/24|bcast in node: >1/24",
		},
		{
			Request{Algorithm: "two_level", Size: 8, InNode: Level{"knomial", "4"}, BetweenNodes: Level{"knomial", "3"}, Layout: blockLayout(12, 4)}, 0,
			"reduce in node: <1/8 <2/8 <3/8|exchange: >4/8 >8/8 <8/8 <4/8|bcast in node: >3/8 >2/8 >1/8",
		},
	} {
		if got := strings.Join(steps(mustPlan(t, c.request), c.rank), "|"); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.request.Algorithm, got, c.want)
		}
	}
}

func TestEstimate(t *testing.T) {
	for _, name := range []string{"ring", "sra_knomial", "reduce_bcast", "simgrid:default", "smp_rsag_lr", "swing"} {
		for _, ranks := range []int{12, 600} {
			plan := mustPlan(t, Request{Algorithm: name, Size: units.MiB, Layout: blockLayout(ranks, 4)})
			got, want := plan.Estimate(), int64(0)
			eachOp(plan, func(program.Rank, program.Op) { want++ })
			want /= 2
			if ranks == 12 && (!got.Exact || got.Messages != want) || math.Abs(float64(got.Messages-want)) > 0.15*float64(want) {
				t.Errorf("%s on %d ranks: %+v, and there are %d messages", name, ranks, got, want)
			}
		}
	}
}
