package placement

import (
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/support/whole"
)

// everyNth returns the first node, and each nth after it.
func everyNth(free []topology.Node, n int) (nodes []topology.Node) {
	for i := 0; i < len(free); i += n {
		nodes = append(nodes, free[i])
	}
	return nodes
}

// acrossGroups is SST/macro's greedy_dfly. It cuts the job into equal shares, one for each group that
// is asked for, and gives each share the lowest free nodes of the next group that has room for it.
func (p *Placer) acrossGroups(r Request, free []topology.Node, need int) ([]topology.Node, error) {
	var nodes []topology.Node
	share := whole.CeilDiv(need, r.Groups)
	for len(free) > 0 && len(nodes) < need {
		room := 1
		for room < len(free) && p.groupOf(free[room]) == p.groupOf(free[0]) {
			room++
		}
		if taken := min(share, need-len(nodes)); taken <= room {
			nodes = append(nodes, free[:taken]...)
		}
		free = free[room:]
	}
	if len(nodes) < need {
		return nil, diag.KeyErrorf(r.key("num_groups"), "too few of the machine's groups have %d free nodes each", share).
			Advise("change the number of groups, or use fewer ranks")
	}
	return nodes, nil
}

// groupOf returns a node's dragonfly group or fat-tree pod. Any other machine is one group.
func (p *Placer) groupOf(n topology.Node) int32 {
	if m := p.machine; m.Layout.Group != nil {
		return m.Layout.Group[m.Hosts[n].Switch]
	}
	return 0
}
