package placement

import (
	"cmp"
	"math"
	"slices"

	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/support/stable"
)

// scatter picks nodes as the scheduler of a busy machine would find them: at random from a few groups,
// whose number grows with the square root of the job. Ranks fill one group after another, and within a group
// they go round its switches, so that neighbouring ranks seldom share one.
func (p *Placer) scatter(r Request, free []topology.Node, need int) []topology.Node {
	m := p.machine
	end := 0 // of the groups that the job lies in; nodes are numbered group by group
	for groups := math.Round(r.Scatter * math.Sqrt(float64(need))); end < len(free) && (groups > 0 || end < need); groups-- {
		for group := p.groupOf(free[end]); end < len(free) && p.groupOf(free[end]) == group; {
			end++
		}
	}
	nodes := slices.Clone(free[:end])
	shuffle(nodes, r.AllocationSeed, 1)
	nodes = nodes[:need]

	seats := make([]topology.Node, m.Nodes()) // by node, its place on its switch
	for _, n := range nodes {
		first, _ := m.NodesOf(m.Hosts[n].Switch)
		seats[n] = n - first
	}
	stable.SortFunc(nodes, func(a, b topology.Node) int {
		return cmp.Or(cmp.Compare(p.groupOf(a), p.groupOf(b)), cmp.Compare(seats[a], seats[b]), cmp.Compare(a, b))
	})
	return nodes
}
