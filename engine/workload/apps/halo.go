package apps

import (
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
	"github.com/toruscope/toruscope/engine/workload/traffic"
)

// haloNeighbours are the offsets of the six faces and twelve edges, in the order in which halo3d-26
// posts them. Despite its name, it exchanges nothing with the eight corners.
var haloNeighbours = [...][3]int{
	{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1},
	{-1, -1, 0}, {0, -1, -1}, {1, -1, 0}, {0, -1, 1}, {-1, 0, 1}, {1, 0, 1},
	{-1, 0, -1}, {1, 0, -1}, {-1, 1, 0}, {0, 1, 1}, {1, 1, 0}, {0, 1, -1},
}

// halo is halo3d-26. Each rank holds a box of a periodic grid. In each iteration it sleeps, and then swaps the box's faces and edges with its neighbours.
func (s *Script) halo(j *Job) error {
	o := options{"pex": 0, "pey": 1, "pez": 1, "nx": 10, "ny": 10, "nz": 10, "vars": 1, "iterations": 100, "sleep": 1000}
	if err := o.read(j); err != nil {
		return err
	}
	grid, err := o.grid(j, 3)
	if err != nil {
		return err
	}
	// What is swapped spans the dimensions in which the neighbour does not differ. As bits, those are also its tag.
	var sizes [1 << 3]units.Bytes
	for spanned := range sizes {
		sides := []string{"vars"}
		for d, side := range [...]string{"nx", "ny", "nz"} {
			if spanned>>d&1 == 1 {
				sides = append(sides, side)
			}
		}
		sizes[spanned] = o.doubles(sides...)
	}
	exchange := func(at traffic.Place, step *program.Step) bool {
		if at.Step > 0 {
			return false
		}
		for _, offset := range haloNeighbours {
			peer, stride, spanned := 0, 1, 0
			for d, side := range grid {
				peer += (int(at.Rank)/stride + offset[d] + side) % side * stride
				if stride *= side; offset[d] == 0 {
					spanned |= 1 << d
				}
			}
			step.Ops = append(step.Ops, op(program.Recv, peer, sizes[spanned], spanned), op(program.Send, peer, sizes[spanned], spanned))
		}
		return true
	}
	s.Before, s.After = []Call{barrier(), barrier()}, []Call{barrier()}
	s.Loop, s.Iterations = []Call{sleep(o.sleep()), {Name: "halo", Pattern: exchange, Tags: len(sizes)}}, o["iterations"]
	return nil
}

func sleep(t units.Time) Call {
	return Call{Name: "sleep", Pattern: func(at traffic.Place, step *program.Step) bool {
		step.Work.Compute = t
		return at.Step == 0
	}}
}
