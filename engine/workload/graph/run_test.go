package graph_test

import (
	"slices"
	"testing"

	"github.com/toruscope/toruscope/engine/formats/goal"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/graph"
	"github.com/toruscope/toruscope/engine/workload/program"
)

func TestRunFollowsTheGraph(t *testing.T) {
	schedule, err := goal.Parse("x.goal", `num_ranks 1
rank 0 {
a: recv 1b from 0
b: send 2b to 0
c: recv 3b from 0
d: calc 5
e: send 4b to 0
f: calc 0
g: send 5b to 0
h: send 6b to 0
b irequires a
d requires c
e irequires d
f requires d
g requires f
h requires a
}`)
	if err != nil {
		t.Fatal(err)
	}
	p := graph.NewRun(schedule.Source())
	for i, want := range []struct {
		done    []program.OpID
		sizes   []units.Bytes
		compute units.Time
	}{
		{nil, []units.Bytes{1, 2, 3}, 0},
		{[]program.OpID{1}, nil, 0},
		{[]program.OpID{2}, []units.Bytes{4}, 5 * units.Nanosecond},
		{[]program.OpID{0}, []units.Bytes{5, 6}, 0},
	} {
		var s program.Step
		var sizes []units.Bytes
		more := p.Next(0, want.done, &s)
		for _, op := range s.Ops {
			sizes = append(sizes, op.Bytes)
		}
		if !more || !slices.Equal(sizes, want.sizes) || s.Work.Compute != want.compute {
			t.Fatalf("step %d is %+v, want %+v", i, s, want)
		}
	}
	if p.Next(0, nil, new(program.Step)) {
		t.Error("a step follows the last operation")
	}
}
