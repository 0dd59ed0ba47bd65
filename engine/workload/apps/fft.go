package apps

import (
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/traffic"
)

// fft makes an alltoall along each dimension of a grid of ranks in turn. Its -nx, -ny and -nz are
// the bytes of a block along each, and 0 leaves that dimension out.
func (s *Script) fft(j *Job) error {
	o := options{"pex": 0, "pey": 1, "pez": 1, "nx": 0, "ny": 0, "nz": 0, "iterations": 10}
	if err := o.read(j); err != nil {
		return err
	}
	grid, err := o.grid(j, 3)
	if err != nil {
		return err
	}
	for d, block := range [...]string{"nx", "ny", "nz"} {
		if o[block] > 0 {
			lines := j.communicators(traffic.Lines(grid, []int{d}))
			s.Before = append(s.Before, lines.split()...)
			s.Loop = append(s.Loop, lines.alltoall(units.Bytes(o[block]))...)
		}
	}
	if s.Loop == nil {
		s.notef("%s gives none of -nx, -ny and -nz, so fft makes only its barriers.", j.key("argv"))
	}
	s.Before, s.After, s.Iterations = append(s.Before, barrier()), []Call{barrier()}, o["iterations"]
	return nil
}
