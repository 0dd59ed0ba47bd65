package tree

// Nodes is a grouping of members, in which each group's first member leads it.
type Nodes interface {
	Count() int
	Size(node int) int
	Member(node, i int) int
}

// TwoLevel joins the leaders in one shape and the members of each node in another. A leader serves
// other leaders first. A nil shape leaves that level unconnected.
func TwoLevel(n int, nodes Nodes, between, inside Shape) *Tree {
	type seat struct{ node, i int32 }
	seats, shapes := make([]seat, n), map[int]*Tree{}
	for node := range nodes.Count() {
		size := nodes.Size(node)
		for i := range size {
			seats[nodes.Member(node, i)] = seat{int32(node), int32(i)}
		}
		if inside != nil && shapes[size] == nil {
			shapes[size] = inside(size)
		}
	}
	var leaders *Tree
	if between != nil {
		leaders = between(nodes.Count())
	}
	return Build(n, func(v int, add func(int)) {
		node, i := int(seats[v].node), int(seats[v].i)
		for j := 0; leaders != nil && i == 0 && j < leaders.Degree(node); j++ {
			add(nodes.Member(leaders.Child(node, j), 0))
		}
		local := shapes[nodes.Size(node)]
		for j := 0; local != nil && j < local.Degree(i); j++ {
			add(nodes.Member(node, local.Child(i, j)))
		}
	})
}
