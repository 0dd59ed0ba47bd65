package placement

import (
	"cmp"
	"slices"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/support/stable"
)

// grid returns the numbering of the machine's switches by coordinates.
func (p *Placer) grid(key string) (*topology.Grid, error) {
	if p.machine.Grid != nil {
		return p.machine.Grid, nil
	}
	if shape := p.machine.Layout.Shape; len(shape) > 0 {
		return &topology.Grid{Shape: shape}, nil
	}
	return nil, diag.KeyErrorf(key, "the %s has no coordinates", p.machine.Describe()).Advise("list the nodes instead")
}

// block returns the nodes of a box, which may wrap around. One entry more than the machine
// has dimensions counts the nodes of each switch; without it the box has them all.
func (p *Placer) block(r Request) ([]topology.Node, error) {
	key := r.key("cart_sizes")
	g, err := p.grid(r.key("allocation"))
	if err != nil {
		return nil, err
	}
	dims, sizes, offsets := len(g.Shape), r.CartSizes, r.CartOffsets
	if len(sizes) != dims && len(sizes) != dims+1 {
		return nil, diag.KeyErrorf(key, "cart_sizes has %d entries for a machine of %d dimensions", len(sizes), dims).
			Advise("give the block's length in each dimension")
	}
	if offsets == nil {
		offsets = make([]int, len(sizes))
	}
	if len(offsets) != len(sizes) {
		return nil, diag.KeyErrorf(r.key("cart_offsets"), "cart_offsets has %d entries, and cart_sizes %d", len(offsets), len(sizes))
	}
	for d, k := range g.Shape {
		wraps := g.Wrap != nil && g.Wrap[d]
		if sizes[d] > k || offsets[d] >= k || !wraps && offsets[d]+sizes[d] > k {
			return nil, diag.KeyErrorf(key, "a length of %d from %d does not fit dimension %d, whose length is %d", sizes[d], offsets[d], d, k)
		}
	}
	box := topology.Grid{Shape: sizes[:dims]}
	var nodes []topology.Node
	var at []int
	for point := range topology.Switch(box.Points()) {
		at = box.Coordinates(at[:0], point)
		for d := range at {
			at[d] = (at[d] + offsets[d]) % g.Shape[d]
		}
		first, end := p.machine.NodesOf(g.At(at))
		if len(sizes) > dims && first < end { // a failed switch has none to give
			if offsets[dims]+sizes[dims] > int(end-first) {
				return nil, diag.KeyErrorf(key, "%d nodes from %d do not fit a switch that has %d", sizes[dims], offsets[dims], end-first)
			}
			first += topology.Node(offsets[dims])
			end = first + topology.Node(sizes[dims])
		}
		for n := first; n < end; n++ {
			nodes = append(nodes, n)
		}
	}
	return nodes, nil
}

// sortByDimensions orders nodes so that the first dimension of the request's order varies fastest.
func (p *Placer) sortByDimensions(r Request, nodes []topology.Node) error {
	key := r.key("dimension_order")
	g, err := p.grid(key)
	if err != nil {
		return err
	}
	for d := range max(len(g.Shape), len(r.DimensionOrder)) {
		if d >= len(g.Shape) || !slices.Contains(r.DimensionOrder, d) {
			return diag.KeyErrorf(key, "dimension_order must name each of the dimensions 0 to %d once", len(g.Shape)-1)
		}
	}
	place := make([]int32, p.machine.Switches())
	var at []int
	for s := range place {
		at = g.Coordinates(at[:0], topology.Switch(s))
		for _, d := range slices.Backward(r.DimensionOrder) {
			place[s] = place[s]*int32(g.Shape[d]) + int32(at[d])
		}
	}
	hosts := p.machine.Hosts
	stable.SortFunc(nodes, func(a, b topology.Node) int {
		return cmp.Or(cmp.Compare(place[hosts[a].Switch], place[hosts[b].Switch]), cmp.Compare(a, b))
	})
	return nil
}

// Shape returns the box of switches that ranks fill evenly and in order, with the dimension that varies
// fastest first, or nil if they fill none. Algorithms for tori are laid out on it.
func Shape(m *topology.Machine, p config.Placement, nodeOf []topology.Node) []int {
	if m.Grid == nil || p.Indexing != config.IndexBlock || p.Allocation != config.AllocateFirst && p.Allocation != config.AllocateCart {
		return nil
	}
	switchOf := func(rank int) topology.Switch { return m.Hosts[nodeOf[rank]].Switch }
	perSwitch := 1
	for perSwitch < len(nodeOf) && switchOf(perSwitch) == switchOf(0) {
		perSwitch++
	}
	for rank := range nodeOf {
		if rank > 0 && (switchOf(rank) != switchOf(rank-1)) != (rank%perSwitch == 0) {
			return nil
		}
	}
	points, shape := len(nodeOf)/perSwitch, slices.Clone(m.Grid.Shape)
	if p.Allocation == config.AllocateCart {
		copy(shape, p.CartSizes)
	}
	// A job that is smaller than the box fills the first dimensions, and part of the next.
	for d := range shape {
		shape[d] = min(shape[d], points)
		if points%shape[d] != 0 || len(nodeOf)%perSwitch != 0 {
			return nil
		}
		points /= shape[d]
	}
	unordered := slices.Clone(shape)
	for i, d := range p.DimensionOrder {
		shape[i] = unordered[d]
	}
	return shape
}
