package sim_test

import (
	"math/bits"

	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// script is a program written out: by rank, the operations of each step.
type script [][][]program.Op

func (s script) Next(r program.Rank, _ []program.OpID, step *program.Step) bool {
	if len(s[r]) == 0 {
		return false
	}
	step.Ops, s[r] = append(step.Ops, s[r][0]...), s[r][1:]
	return true
}

func send(to int, size units.Bytes) program.Op {
	return program.Op{Kind: program.Send, Peer: program.Rank(to), Bytes: size}
}

func recv(from int) program.Op { return program.Op{Kind: program.Recv, Peer: program.Rank(from)} }

// pattern returns one of the traffic patterns by which the SST/macro references were measured.
func pattern(name string, n int, size units.Bytes, shift int) script {
	s := make(script, n)
	for r := range n {
		step := func(ops ...program.Op) { s[r] = append(s[r], ops) }
		// Each turn has its own tag, which counts where the data of an eager message overtakes that of the one before.
		turn := func(by int, size units.Bytes) {
			out, in := send((r+by)%n, size), recv((r-by+n)%n)
			out.Tag, in.Tag = program.Tag(len(s[r])), program.Tag(len(s[r]))
			step(out, in)
		}
		switch name {
		case "shift":
			turn(shift, size)
		case "alltoall":
			for i := 1; i < n; i++ {
				turn(i, size)
			}
		case "allreduce_ring":
			for range 2 * (n - 1) {
				turn(1, (size+units.Bytes(n)-1)/units.Bytes(n))
			}
		case "allreduce_rd":
			for m := 1; m < n; m *= 2 {
				step(send(r^m, size), recv(r^m))
			}
		case "incast":
			if step(send(0, size)); r == 0 {
				s[0][0] = nil
				for from := 1; from < n; from++ {
					s[0][0] = append(s[0][0], recv(from))
				}
			}
		case "bcast":
			m := 1 << bits.Len(uint(n-1))
			if r > 0 {
				m = r & -r
				step(recv(r - m))
			}
			for m /= 2; m > 0; m /= 2 {
				if r+m < n {
					step(send(r+m, size))
				}
			}
		default:
			panic("no pattern " + name)
		}
	}
	return s
}
