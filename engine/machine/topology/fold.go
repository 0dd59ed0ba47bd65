package topology

import "slices"

// Fold is a torus laid out in a mesh of up to twice its dimensions, as Fujitsu's Tofu gives one to a job.
// Each ring of even length k runs out along one rail of a k/2 × 2 ladder and back along the other.
// Neighbours stay neighbours, but the mesh's own dimension order takes the rails of all the
// dimensions before any rung, so other routes are not those of a plain torus.
type Fold struct {
	Torus    *Grid    // what jobs see
	Switches []Switch // of the mesh, by point of the torus
}

// NewFolded builds the mesh that holds a torus. The rails of the torus's last dimension come first,
// as on Fugaku, where ranks run slowest along the axis that is routed first. A ring that is odd stays as it is.
func NewFolded(torus *Grid, c GridCabling) *Machine {
	// axis is a dimension of the mesh, and place gives a position along it from one in the torus.
	type axis struct {
		dim, size int
		wraps     bool
		place     func(x int) int
	}
	var rails, rungs []axis
	for i := range torus.Shape {
		dim := (i + len(torus.Shape) - 1) % len(torus.Shape)
		k := torus.Shape[dim]
		if k%2 == 1 || !torus.Wrap[dim] {
			rails = append(rails, axis{dim, k, torus.Wrap[dim], func(x int) int { return x }})
			continue
		}
		if k > 2 {
			rails = append(rails, axis{dim, k / 2, false, func(x int) int { return min(x, k-1-x) }})
		}
		rungs = append(rungs, axis{dim, 2, false, func(x int) int { return 2 * x / k }})
	}

	axes, mesh, redundant := slices.Concat(rails, rungs), &Grid{}, c.Redundant
	c.Redundant = nil
	for _, a := range axes {
		mesh.Shape = append(mesh.Shape, a.size)
		mesh.Wrap = append(mesh.Wrap, a.wraps)
		c.Redundant = append(c.Redundant, redundant[a.dim])
	}
	m := NewGrid(Mesh, mesh, c)
	m.Fold = &Fold{Torus: torus, Switches: make([]Switch, torus.Points())}
	var inTorus []int
	inMesh := make([]int, len(axes))
	for point := range m.Fold.Switches {
		inTorus = torus.Coordinates(inTorus[:0], Switch(point))
		for i, a := range axes {
			inMesh[i] = a.place(inTorus[a.dim])
		}
		m.Fold.Switches[point] = mesh.At(inMesh)
	}
	return m
}
