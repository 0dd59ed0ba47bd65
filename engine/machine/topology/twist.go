package topology

import "slices"

// A twisted torus (Cámara et al., 2010), as in TPU v4, has sides of unequal length. The link that wraps round
// a shortest side lands half-way round every longer one, which shortens the long routes and evens the load.

// Twists reports whether the wrap-around links of dim also move along the longer dimensions.
func (g *Grid) Twists(dim int) bool { return g.Twisted && g.Shape[dim] == slices.Min(g.Shape) }

// Opposite returns the switch that lies half-way round every longer dimension from s.
func (g *Grid) Opposite(s Switch) Switch {
	var room [8]int
	at, shortest := g.Coordinates(room[:0], s), slices.Min(g.Shape)
	for dim, k := range g.Shape {
		if k > shortest {
			at[dim] = (at[dim] + k/2) % k
		}
	}
	return g.At(at)
}
