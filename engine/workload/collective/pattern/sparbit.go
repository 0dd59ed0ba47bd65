package pattern

// Sparbit is the allgather of Loch and Koslovski. The distance halves while the data doubles, so
// that the most data goes the shortest way. Each block is a message of its own.
func Sparbit(c Call) {
	n, cut, distances := c.N, c.Cut, powers(c.N, 2)
	c.Phase("allgather", len(distances), func(s *Step, r, i int) {
		d := distances[len(distances)-1-i]
		for back := 0; back+d < n; back += 2 * d {
			s.Sendrecv(wrap(r+d, n), cut.Block(r-back), wrap(r-d, n), cut.Block(r-back-d))
		}
	})
}
