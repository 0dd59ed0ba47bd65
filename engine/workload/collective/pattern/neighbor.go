package pattern

// NeighborExchange is the allgather of Chen, Zhang, Zhang and Yuan, for an even number of members.
// Pairs first swap their blocks. Each member then swaps two blocks with its neighbours by turns.
func NeighborExchange(c Call) {
	n, cut := c.N, c.Cut
	c.Phase("allgather", n/2, func(s *Step, r, i int) {
		if i == 0 {
			s.Sendrecv(r^1, cut.Block(r), r^1, cut.Block(r^1))
			return
		}
		way := 1 - 2*((r+i)&1)
		peer, pair := wrap(r+way, n), r&^1
		s.Sendrecv(peer, cut.Blocks(pair-way*(i&^1), 2), peer, cut.Blocks(pair+way*((i+1)&^1), 2))
	})
}
