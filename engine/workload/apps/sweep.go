package apps

import (
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
	"github.com/toruscope/toruscope/engine/workload/traffic"
)

// sweep is sweep3d. Wavefronts cross a plane of ranks from each of its corners in turn, twice in
// each iteration. A rank's column of nz cells is cut into blocks of kba, and each block is a wavefront.
func (s *Script) sweep(j *Job) error {
	o := options{"pex": 0, "pey": 1, "nx": 50, "ny": 50, "nz": 100, "kba": 10, "vars": 1, "iterations": 1, "sleep": 1000}
	if err := o.read(j); err != nil {
		return err
	}
	grid, err := o.grid(j, 2)
	if err != nil {
		return err
	}
	if o["kba"] == 0 || o["nz"] == 0 || o["nz"]%o["kba"] != 0 {
		return diag.KeyErrorf(j.key("argv"), "-nz %d is not a whole number of blocks of -kba %d", o["nz"], o["kba"])
	}
	if o["nx"] != o["ny"] {
		s.notef("As in SST/macro, -nx sizes the messages of sweep3d in both directions, and -ny plays no part.")
	}
	for _, way := range [...][2]int{{1, 1}, {-1, 1}, {-1, -1}, {1, -1}} {
		s.Loop = append(s.Loop, Call{Name: "sweep", Pattern: wavefront(grid, way, o.doubles("nx", "kba", "vars"), o.sleep()), Times: o["nz"] / o["kba"]})
	}
	s.Iterations, s.After = 2*o["iterations"], []Call{barrier()}
	return nil
}

// wavefront has a rank receive from behind in x and then in y, sleep, and send ahead in x and then in y. Each call blocks.
func wavefront(grid []int, way [2]int, size units.Bytes, sleep units.Time) traffic.Pattern {
	return func(at traffic.Place, step *program.Step) bool {
		if at.Step > 3 {
			return false
		}
		d, kind, stride := at.Step%2, program.Send, 1
		move := way[d]
		if at.Step < 2 {
			kind, move = program.Recv, -move
		}
		if d == 1 {
			stride = grid[0]
		}
		if there := int(at.Rank)/stride%grid[d] + move; 0 <= there && there < grid[d] {
			step.Ops = append(step.Ops, op(kind, int(at.Rank)+move*stride, size, 0))
		}
		if at.Step == 1 {
			step.Work.Compute = sleep
		}
		return true
	}
}
