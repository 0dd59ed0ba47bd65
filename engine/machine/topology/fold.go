package topology

import (
	"math"
	"slices"
	"strconv"

	"github.com/toruscope/toruscope/engine/support/whole"
)

// Fold is a torus laid out on Fujitsu's Tofu network, which is how a job gets one on Fugaku.
//
// Tofu has three long axes X, Y and Z, and three short ones: a and c of two nodes, and b, a ring of three.
// Each ring of the torus winds through some of them, so that neighbours stay neighbours. Packets are routed
// along the axes in the order X, Y, Z, a, c, b, so routes between other nodes are not those of a plain torus.
type Fold struct {
	Torus    *Grid    // what jobs see
	Mesh     *Grid    // the part of Tofu that holds it, with its axes in the order of routing
	Switches []Switch // of the mesh, by point of the torus. The other switches only pass traffic on
	Axes     []string // Tofu's name for each axis of the mesh, which lacks those of one node

	serves []int // by axis of the mesh, the dimension of the torus that winds through it
}

// Tofu's axes, in the order of routing. A torus of more than three dimensions gets further pairs after these.
const (
	axisX = iota
	axisY
	axisZ
	axisA
	axisC
	axisB
)

func axisName(axis int) string {
	if names := "XYZacb"; axis < len(names) {
		return names[axis : axis+1]
	}
	return "d" + strconv.Itoa(axis)
}

// winding is the way of one ring through the axes. It goes out along a rail, which snakes through some of
// them, and comes back beside it, one step along the axis rung.
type winding struct {
	rail []int // its axes, the one that it runs along most often first
	rung int
}

// windings shares the axes out among the rings of a torus, by dimension. A dimension of one node gets none.
// The machine's scheduler does not publish its rule: this one is the plainest that fits the measured times.
func windings(shape []int) map[int]winding {
	var dims []int
	for dim, k := range shape {
		if k > 1 {
			dims = append(dims, dim)
		}
	}
	switch len(dims) {
	case 0:
		return nil
	case 1:
		return map[int]winding{dims[0]: {[]int{axisA, axisC, axisX, axisY, axisZ}, axisB}}
	case 2:
		if shape[dims[0]] > shape[dims[1]] {
			slices.Reverse(dims) // only two long axes together can hold a long ring
		}
		return map[int]winding{dims[0]: {[]int{axisA, axisX}, axisC}, dims[1]: {[]int{axisY, axisZ}, axisB}}
	}
	// Ranks run fastest along Y and slowest along X, unless another ring has the better use for b.
	pairs := []winding{{[]int{axisY}, axisB}, {[]int{axisZ}, axisC}, {[]int{axisX}, axisA}}
	if i := slices.IndexFunc(dims[:3], func(dim int) bool { return shape[dim]%3 == 0 || shape[dim]%2 == 1 }); i > 0 {
		pairs[0], pairs[i] = pairs[i], pairs[0]
	}
	ways := map[int]winding{}
	for i, dim := range dims {
		pairs = append(pairs, winding{[]int{2 * len(pairs)}, 2*len(pairs) + 1})
		ways[dim] = pairs[i]
	}
	return ways
}

// NewFold lays a torus out.
func NewFold(torus *Grid) *Fold {
	axes := max(6, 2*len(torus.Shape))
	sizes, serves := slices.Repeat([]int{1}, axes), make([]int, axes)
	ways := windings(torus.Shape)
	for dim, w := range ways {
		w.measure(torus.Shape[dim], sizes)
		for _, axis := range append(w.rail, w.rung) {
			serves[axis] = dim
		}
	}
	f := &Fold{Torus: torus, Mesh: &Grid{}, Switches: []Switch{0}}
	strides := make([]int, axes)
	for axis, size := range sizes {
		if strides[axis] = f.Mesh.Points(); size > 1 {
			f.Mesh.Shape, f.Mesh.Wrap = append(f.Mesh.Shape, size), append(f.Mesh.Wrap, axis == axisB && size == 3)
			f.Axes, f.serves = append(f.Axes, axisName(axis)), append(f.serves, serves[axis])
		}
	}
	for dim, k := range torus.Shape {
		below := f.Switches
		f.Switches = nil
		for _, offset := range ways[dim].ring(k, sizes, strides) {
			for _, s := range below {
				f.Switches = append(f.Switches, s+Switch(offset))
			}
		}
	}
	return f
}

// measure sets the sizes of the axes for a ring of k nodes. The long ones get about the same.
func (w winding) measure(k int, sizes []int) {
	sizes[w.rung] = 2
	if w.rung == axisB && whole.CeilDiv(k, 3) < k/2+k%2*2 { // if its third node shortens the rail, or closes an odd ring
		sizes[w.rung] = 3
	}
	left := whole.CeilDiv(k, sizes[w.rung])
	var long []int
	for _, axis := range w.rail {
		if axis == axisA || axis == axisC {
			sizes[axis] = min(left, 2)
			left = whole.CeilDiv(left, 2)
		} else {
			long = append(long, axis)
		}
	}
	for i, axis := range long {
		sizes[axis] = int(math.Ceil(math.Pow(float64(left), 1/float64(len(long)-i)) - 1e-9))
		left = whole.CeilDiv(left, sizes[axis])
	}
}

// ring returns the places of k nodes in the mesh, as distances from its first switch.
// Across b there is room for more than the two sides of a ladder, so the way out zigzags over two of the three.
func (w winding) ring(k int, sizes, strides []int) []int {
	rail := []int{0}
	if k == 1 {
		return rail
	}
	for _, axis := range w.rail {
		row := slices.Clone(rail)
		for i := 1; i < sizes[axis]; i++ {
			slices.Reverse(row)
			for _, place := range row {
				rail = append(rail, place+i*strides[axis])
			}
		}
	}
	rail = rail[:whole.CeilDiv(k, sizes[w.rung])]
	ring := slices.Clone(rail)
	side, spare := 1, k-2*len(rail)
	for _, place := range slices.Backward(rail) {
		ring = append(ring, place+side*strides[w.rung])
		if spare > 0 {
			side, spare = 3-side, spare-1
			ring = append(ring, place+side*strides[w.rung])
		}
	}
	return ring[:k]
}

// NewFolded builds the mesh of a fold. The cabling is given by dimension of the torus.
func NewFolded(f *Fold, c GridCabling) *Machine {
	redundant := c.Redundant
	c.Redundant = nil
	for _, dim := range f.serves {
		c.Redundant = append(c.Redundant, redundant[dim])
	}
	m := NewGrid(Mesh, f.Mesh, c)
	m.Fold = f
	return m
}
