package routing

import "github.com/toruscope/toruscope/engine/machine/topology"

// Stage is the part of its way that a packet is on.
type Stage uint8

// The stages, in their order. A packet may skip any.
const (
	Direct  Stage = iota // towards its destination
	ToVia                // towards a switch that it was diverted to
	FromVia              // from there to its destination
	Rescued              // to its destination round a failed part that stood in its way
)

// Progress is what a routing writes in a packet. Each routing leaves at zero the fields that it has no use for.
type Progress struct {
	// A packet that follows a fixed route began it at Origin, and has Done so many of its hops.
	Origin topology.Switch
	Done   int32

	Stage Stage
	Hops  uint8 // in all stages, where lanes go by hops
	Mark  uint8 // means what the routing says
}

// Begin returns the progress of a packet that starts another stage.
func (p Progress) Begin(s Stage) Progress { return Progress{Stage: s, Hops: p.Hops, Mark: p.Mark} }

// Step is a hop, and the progress of a packet that has taken it.
type Step struct {
	Hop
	Progress
	// Optional means that a packet takes the hop only if it is sure of room there, and so never waits for it.
	Optional bool
}

// Chooser is a Router that has more ways than its Route, and can list them for the deadlock check.
type Chooser interface {
	Router
	// NewChoices returns the list, for one goroutine.
	NewChoices() Choices
}

// Choices lists all that a packet may do, whatever the draws and the queues. It may list more, but never less.
type Choices interface {
	// Steps appends the steps from one switch towards another. In place of a step onto a failed link, a packet begins the stage Rescued.
	Steps(steps []Step, at, to topology.Switch, p Progress) []Step
	// MayDivert reports whether a packet on its way to its destination may begin the stage ToVia here.
	MayDivert(at, to topology.Switch, p Progress) bool
	// Diversions appends the first steps of such a packet towards via.
	Diversions(steps []Step, at, via topology.Switch, p Progress) []Step
}
