package traffic

import (
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/engine/support/whole"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Nodes are the nodes of a job, as an open-loop pattern sees them.
type Nodes struct {
	Ranks []program.Rank // the first of each node
	Group []int32        // of each node
	Grid  []int          // that was asked for, or nil
	Shape []int          // of the switches, if the nodes fill a box of them evenly
}

// targets returns the ranks among which node i draws the destination of each message.
type targets func(i int) []program.Rank

// OpenLoop describes a pattern for workload.load. These are the classic ones of Dally and Towles,
// "Principles and Practices of Interconnection Networks", and the worst case of a dragonfly.
type OpenLoop struct {
	Name     string
	UsesGrid bool
	targets  func(Nodes) (targets, error)
}

// OpenLoops returns the open-loop patterns.
func OpenLoops() []OpenLoop {
	return []OpenLoop{
		{"uniform", false, uniform},
		{"tornado", true, tornado},
		{"transpose", true, transposed},
		{"bit_complement", false, bitComplement},
		{"group_shift", false, groupShift},
	}
}

// OpenLoopNames returns their names.
func OpenLoopNames() (names []string) {
	for _, p := range OpenLoops() {
		names = append(names, p.Name)
	}
	return names
}

// LookupOpenLoop finds an open-loop pattern by name, in any letter case.
func LookupOpenLoop(name string) (OpenLoop, bool) {
	if i := slices.Index(OpenLoopNames(), strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(name))); i >= 0 {
		return OpenLoops()[i], true
	}
	return OpenLoop{}, false
}

// Senders returns the nodes that the pattern gives some other node to send to.
func (p OpenLoop) Senders(nodes Nodes) (senders []program.Sender, err error) {
	targetsOf, err := p.targets(nodes)
	if err != nil {
		return nil, err
	}
	for i, rank := range nodes.Ranks {
		if to := targetsOf(i); len(to) > 1 || to[0] != rank {
			senders = append(senders, program.Sender{Rank: rank, Targets: to})
		}
	}
	return senders, nil
}

func (n Nodes) permuted(to func(i int) int) targets {
	return func(i int) []program.Rank { return n.Ranks[to(i):][:1] }
}

func uniform(n Nodes) (targets, error) {
	return func(int) []program.Rank { return n.Ranks }, nil
}

// tornado sends just under half way round each ring, so that all shortest routes go the same way.
// The nodes of a machine that is no grid count as one ring.
func tornado(n Nodes) (_ targets, err error) {
	count, rings := len(n.Ranks), n.Shape
	if n.Grid != nil {
		if rings, err = (Params{Ranks: count, Grid: n.Grid}).grid(0); err != nil {
			return nil, err
		}
	} else if rings == nil {
		rings = []int{count}
	}
	perPoint := count
	for _, k := range rings {
		perPoint /= k
	}
	return n.permuted(func(i int) int {
		stride := perPoint
		for _, k := range rings {
			x := i / stride % k
			i += ((x+whole.CeilDiv(k, 2)-1)%k - x) * stride
			stride *= k
		}
		return i
	}), nil
}

func transposed(n Nodes) (targets, error) {
	columns, rows, err := Params{Ranks: len(n.Ranks), Grid: n.Grid}.matrix()
	return n.permuted(func(i int) int { return i%columns*rows + i/columns }), err
}

// bitComplement mirrors the nodes' numbers, which for a power of two flips all their bits.
func bitComplement(n Nodes) (targets, error) {
	return n.permuted(func(i int) int { return len(n.Ranks) - 1 - i }), nil
}

// groupShift sends to all the nodes of the next group.
func groupShift(n Nodes) (targets, error) {
	members := map[int32][]program.Rank{}
	for i, group := range n.Group {
		members[group] = append(members[group], n.Ranks[i])
	}
	groups := stable.Keys(members)
	if len(groups) == 1 {
		return n.permuted(func(i int) int { return i }), nil // nobody sends
	}
	return func(i int) []program.Rank {
		place, _ := slices.BinarySearch(groups, n.Group[i])
		return members[groups[(place+1)%len(groups)]]
	}, nil
}
