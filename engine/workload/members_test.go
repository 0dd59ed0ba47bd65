package workload

import (
	"fmt"
	"testing"

	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/workload/collective"
	"github.com/toruscope/toruscope/engine/workload/program"
)

func TestOnlyTheMembersOfACommunicatorMakeItsCall(t *testing.T) {
	layout := collective.Layout{Ranks: 6, NodeOf: []topology.Node{0, 1, 2, 3, 4, 5}}
	c, err := groupCall(layout, [][]program.Rank{{4, 1}, {5, 0, 2}}, false, func(l collective.Layout, _ []program.Rank) (call, error) {
		plan, err := collective.New(collective.Request{Collective: "bcast", Algorithm: "flat", Layout: l})
		return collectiveCall(plan), err
	})
	if err != nil {
		t.Fatal(err)
	}
	w := Workload{Ranks: 6, jobs: []*job{{Job: Job{Ranks: 6}, calls: []call{c}, order: inTurn(1)}}}
	sends, _ := w.Sends()
	got := ""
	for _, s := range sends {
		got += fmt.Sprintf("%d>%d ", s.Src, s.Dst)
	}
	if want := "4>1 5>0 5>2 "; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
