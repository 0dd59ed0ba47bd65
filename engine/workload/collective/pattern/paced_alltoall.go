package pattern

// Handshakes is an alltoall of one Sendrecv at a time, where a member tells each next sender, with
// one byte, that it is ready.
func (d Direct) Handshakes(c Call) {
	n := c.N
	c.Phase("exchange", 2*n-3, func(s *Step, r, i int) {
		to, from := d.Order.peers(r, (i+3)/2, n)
		if i%2 == 0 {
			s.Sendrecv(to, c.Pair(r, to), from, c.Pair(from, r))
		} else {
			s.SendPacked(from, 1)
			s.Recv(to, Span{Len: 1})
		}
	})
}

// Barriers is an alltoall of one Sendrecv at a time, each after a flat barrier, as is the copy of the own block.
func (d Direct) Barriers(c Call) {
	n := c.N
	c.Phase("exchange", 3*n, func(s *Step, r, i int) {
		switch to, from := d.Order.peers(r, i/3, n); {
		case i%3 < 2:
			flatBarrierStep(s, r, i%3, n)
		case to == r:
			s.Copy(c.Own(r))
		default:
			s.Sendrecv(to, c.Pair(r, to), from, c.Pair(from, r))
		}
	})
}
