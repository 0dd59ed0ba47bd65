package sim

import (
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim/network"
)

// bindNICs returns the NIC of each rank: those of a node take its NICs in turn. It returns nil if no node has a second.
func bindNICs(m *topology.Machine, nodeOf []topology.Node) []topology.NIC {
	if m.MoreNICs == nil {
		return nil
	}
	nicOf, tenants := make([]topology.NIC, len(nodeOf)), make([]int, m.Nodes())
	var nics []topology.NIC
	for r, node := range nodeOf {
		nics = m.NICsOf(nics[:0], node)
		nicOf[r] = nics[tenants[node]%len(nics)]
		tenants[node]++
	}
	return nicOf
}

// withFlows is a network that is told the NICs, the key and the level of each transfer. Most runs need none of them.
type withFlows struct {
	network.Network
	s *sim
}

func (n withFlows) Send(t *network.Transfer) {
	m := &n.s.messages.Items[t.ID]
	t.Flow, t.Level = n.s.flowOf(m), n.s.levelOf(m)
	n.Network.Send(t)
}

func (n withFlows) Bypass(t *network.Transfer) {
	t.Flow = n.s.flowOf(&n.s.messages.Items[t.ID])
	n.Network.Bypass(t)
}

// flowOf returns the NICs and the key of the present transfer of m.
func (s *sim) flowOf(m *message) routing.Flow {
	f := routing.Flow{From: topology.NIC(m.srcNode), To: topology.NIC(m.dstNode)}
	if s.NICOf != nil && !m.local {
		f.From, f.To = s.NICOf[m.src], s.NICOf[m.dst]
	}
	if s.keyed {
		f.Key = routing.FlowKey(int32(m.src), int32(m.dst))
	}
	if m.leg == Get || m.leg == Ack {
		f.From, f.To = f.To, f.From
	}
	return f
}
