// Package network holds what the network models have in common: their names, how they report load,
// and the causes among which they split a message's time. The models are its sub-packages.
package network

import "github.com/toruscope/toruscope/engine/units"

// Name names a way that a wire message can travel.
type Name string

// The networks.
const (
	LogP   Name = "logp"
	Pisces Name = "pisces"
	Flow   Name = "flow"
	InNode Name = "node" // between ranks of one node
)

// Traffic counts wire messages, headers and acknowledgements included.
type Traffic struct {
	Messages int64       `json:"messages"`
	Bytes    units.Bytes `json:"bytes"`
}

// Count adds one message.
func (t *Traffic) Count(size units.Bytes) {
	t.Messages++
	t.Bytes += size
}

// Load is the traffic on a set of links. What took LogP is counted along its route too.
type Load struct {
	Bytes []units.Bytes
	// Queue sums, over packets or flows, the seconds that each spent waiting here.
	// It is not a units.Time because such sums outgrow the clock.
	Queue []float64
}

// Loads is the traffic on every link of a machine.
type Loads struct {
	Links    Load // by topology.Link
	Injected Load // by topology.Node: from the node to its switch
	Ejected  Load // by topology.Node: from the switch to the node
}
