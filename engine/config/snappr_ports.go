package config

import (
	"cmp"
	"slices"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/units"
)

// SnapprPorts describes SNAPPR's output ports: those of the switches, or those of the NICs.
type SnapprPorts struct {
	FlowControl bool
	Levels      int
	Credits     units.Bytes
	FlitSize    units.Bytes
	Weighted    bool // the arbitrator is weighted round robin, and not FIFO

	scope, linkScope          string
	splitsCredits             bool // Credits is set, and so is for all levels together
	levelCredits, laneCredits []units.Bytes
	byLevel, byLane           shareLists
}

// Share is a lane's claim on its link, under weighted round robin.
type Share struct {
	Type     ShareType
	Weight   float64 // a part of the link's rate
	Priority int     // the highest goes first
}

// ShareType says what a lane's weight is.
type ShareType string

// The types.
const (
	Minimum ShareType = "min"
	Maximum ShareType = "max"
	NoShare ShareType = "none"
)

type shareLists struct {
	weights    []float64
	types      []ShareType
	priorities []int
}

// leastWeight keeps a lane's deadlines within the clock.
const leastWeight = 1e-4

func (p *SnapprPorts) linkKeys() []Key {
	unless := Exception{"unless the arbitrator is wrr", func() bool { return !p.Weighted }}
	keys := []Key{{Name: "flit_size", Value: size(&p.FlitSize, 0), Default: "0",
		Help: "Bytes by whose time each packet is delayed at each of these ports, and holds it longer."}}
	for _, of := range []struct {
		prefix, each string
		*shareLists
	}{{"qos_", "level", &p.byLevel}, {"vl_", "lane", &p.byLane}} {
		keys = append(keys,
			Key{Name: of.prefix + "weights", Value: numbers(&of.weights, 0, 1), Unless: unless, Suggest: []string{"[0.25,0.75]"},
				Help: "The part of the link's rate for each " + of.each + "; 1 unless given."},
			Key{Name: of.prefix + "types", Value: choices(&of.types, Minimum, Maximum, NoShare), Unless: unless, Suggest: []string{"[min,max]"},
				Help: "Whether each " + of.each + "'s part is a min, a max or none; min unless given."},
			Key{Name: of.prefix + "priorities", Value: integers(&of.priorities, 0, maxCount), Unless: unless,
				Help: "The priority of each " + of.each + "; the highest goes first."})
	}
	return under(p.linkScope, onlyWhen(readBy(Snappr), keys))
}

// CreditsKey returns the key that decides the credits.
func (p *SnapprPorts) CreditsKey() string {
	switch {
	case p.laneCredits != nil:
		return p.scope + ".vl_credits"
	case p.levelCredits != nil:
		return p.scope + ".qos_credits"
	}
	return p.scope + ".credits"
}

// TotalCredits returns about how much credit all the lanes of a port have together.
func (p *SnapprPorts) TotalCredits() (total units.Bytes) {
	list := p.laneCredits
	if list == nil {
		list = p.levelCredits
	}
	for _, credits := range list {
		total += min(credits, mostCredits)
	}
	switch {
	case list != nil:
		return total
	case p.splitsCredits:
		return p.Credits
	}
	return min(p.Credits, mostCredits) * units.Bytes(p.Levels)
}

// mostCredits is more than any run can use, and leaves room for sums.
const mostCredits units.Bytes = 1 << 40

// CreditsByLane returns the buffer of each lane, given the number of lanes of each level. It is nil if no key sets them.
func (p *SnapprPorts) CreditsByLane(lanes []int) ([]units.Bytes, error) {
	if !p.FlowControl || p.laneCredits == nil && p.levelCredits == nil && !p.splitsCredits {
		return nil, nil
	}
	perLane := slices.Clone(p.levelCredits)
	for level := range min(len(perLane), len(lanes)) {
		perLane[level] /= units.Bytes(lanes[level])
	}
	return byLane(p.scope, "credits", p.laneCredits, perLane, min(p.Credits, mostCredits)/units.Bytes(sum(lanes)), lanes)
}

// SharesByLane returns the share of each lane, given the number of lanes of each level.
func (p *SnapprPorts) SharesByLane(lanes []int) ([]Share, error) {
	weights, weightsErr := byLane(p.linkScope, "weights", p.byLane.weights, p.byLevel.weights, 1, lanes)
	types, typesErr := byLane(p.linkScope, "types", p.byLane.types, p.byLevel.types, Minimum, lanes)
	priorities, prioritiesErr := byLane(p.linkScope, "priorities", p.byLane.priorities, p.byLevel.priorities, 0, lanes)
	if err := cmp.Or(weightsErr, typesErr, prioritiesErr); err != nil {
		return nil, err
	}
	shares := make([]Share, len(weights))
	for i := range shares {
		if shares[i] = (Share{types[i], weights[i], priorities[i]}); types[i] != NoShare && weights[i] < leastWeight {
			key := p.linkScope + ".qos_weights"
			if p.byLane.weights != nil {
				key = p.linkScope + ".vl_weights"
			}
			return nil, diag.KeyErrorf(key, "%s has a weight of %v, below the least of %v", key, weights[i], leastWeight).
				Advise("raise it, or give that lane the type none")
		}
	}
	return shares, nil
}

// byLane returns a value for each lane: from the list by lanes if that is given, else from that by levels, else the same for all.
func byLane[T any](scope, name string, ofLanes, ofLevels []T, otherwise T, lanes []int) ([]T, error) {
	wrong := func(prefix string, got, want int, unit string) error {
		key := scope + "." + prefix + name
		return diag.KeyErrorf(key, "%s needs a value for each %s, of which these ports have %d, and has %d", key, unit, want, got)
	}
	switch {
	case ofLanes != nil && len(ofLanes) != sum(lanes):
		return nil, wrong("vl_", len(ofLanes), sum(lanes), "lane")
	case ofLanes != nil:
		return ofLanes, nil
	case ofLevels == nil:
		return slices.Repeat([]T{otherwise}, sum(lanes)), nil
	case len(ofLevels) != len(lanes):
		return nil, wrong("qos_", len(ofLevels), len(lanes), "level")
	}
	var values []T
	for level, count := range lanes {
		values = append(values, slices.Repeat(ofLevels[level:level+1], count)...)
	}
	return values, nil
}

func sum(counts []int) (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}
