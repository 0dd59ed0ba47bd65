package pattern

// The allgathers here take members that fill nodes of k in order.

// LeaderRing shifts blocks inside each node, and passes the nodes' data round a ring of leaders.
// Each piece that arrives goes down a chain through the node.
func LeaderRing(c Call, k int) {
	n, nodes, cut := c.N, c.N/k, c.Cut
	Direct{Batch: 1}.Allgather(c.Named("allgather in node").Split(nodes, k, func(g, m int) int { return g*k + m }))
	openSends := 1 // the one round the ring, while that into the node blocks
	if k == 1 {
		openSends = All
	}
	c.Phase("allgather", 2*(nodes-1), func(s *Step, r, i int) {
		local := r % k
		piece := func(back int) Span { return cut.Blocks(r-local-back*k, k) }
		switch {
		case local > 0 && i%2 == 0:
			s.Recv(r-1, piece(1+i/2))
		case local > 0 && local < k-1:
			s.Send(r+1, piece(1+i/2))
		case local == 0:
			s.Steps(nodes)
			for back := 1; i == 0 && back < nodes; back++ {
				s.Recv(wrap(r-k, n), piece(back))
			}
			if i < nodes-1 {
				s.Send(wrap(r+k, n), piece(i))
				s.LeaveOpen(openSends, nodes-2-i)
			}
			if i > 0 && k > 1 {
				s.Send(r+1, piece(i))
			}
		}
	})
}

// ParallelRings runs one ring for each place in a node, and shares each block in the node as it arrives.
func ParallelRings(c Call, k int) {
	n, nodes, cut := c.N, c.N/k, c.Cut
	c.Phase("allgather", nodes, func(s *Step, r, i int) {
		leader, held := r-r%k, cut.Block(r-i*k)
		for mate := leader; mate < leader+k; mate++ {
			if mate != r {
				s.Recv(mate, cut.Block(mate-i*k))
				s.Send(mate, held)
			} else if i < nodes-1 {
				s.Recv(wrap(r-k, n), cut.Block(r-(i+1)*k))
				s.Send(wrap(r+k, n), held)
			}
		}
		if i < nodes-1 {
			s.LeaveOpen(All, 0)
		}
	})
}
