package pattern

// Partner returns the member with which member 0 plays ping-pong: the root, or else the last.
func Partner(n, root int) int {
	if root == 0 {
		return n - 1
	}
	return root
}

// PingPong sends the buffer from member 0 to its partner and back.
func PingPong(c Call) {
	partner := Partner(c.N, c.Root)
	c.SendAll("ping", 0, partner)
	c.SendAll("pong", partner, 0)
}
