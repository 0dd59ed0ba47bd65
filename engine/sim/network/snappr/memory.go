package snappr

import (
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/units"
)

// Memory is SNAPPR's model of the memory of every node: some channels, each a queue, which requests take in turn.
type Memory struct {
	PerByte  units.Time // of one channel
	channels int
	free     []units.Time // by node and channel
	next     []int32      // by node: the channel of its next request
}

// NewMemory returns the idle memory of so many nodes.
func NewMemory(c config.Memory, nodes int) *Memory {
	return &Memory{c.ChannelBandwidth.PerByte(), c.NumChannels, make([]units.Time, nodes*c.NumChannels), make([]int32, nodes)}
}

// Request implements network.Memory.
func (m *Memory) Request(node topology.Node, now units.Time, size units.Bytes) units.Time {
	channel := int(m.next[node])
	if m.next[node]++; channel+1 == m.channels {
		m.next[node] = 0
	}
	free := &m.free[int(node)*m.channels+channel]
	start := max(now, *free)
	*free = start + units.Time(size)*m.PerByte
	return start
}
