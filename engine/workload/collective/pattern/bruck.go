package pattern

import (
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

// Direction is the way round the ring in which a member sends.
type Direction int

// The directions.
const (
	Up   Direction = 1
	Down Direction = -1
)

// Dissemination is the barrier in which a member signals those at distances j·d, for d = 1, k, k², ...
func Dissemination(c Call, radix int, way Direction) {
	n, distances := c.N, powers(c.N, radix)
	c.Phase("barrier", len(distances), func(s *Step, r, i int) {
		d := distances[i]
		for hop := d; hop < min(radix*d, n); hop += d {
			s.Sendrecv(wrap(r+int(way)*hop, n), Span{}, wrap(r-int(way)*hop, n), Span{})
		}
	})
}

// BruckAllgather is dissemination with data: a member sends down all the blocks that it has, from
// its own on. It suits any number of members, and leaves the buffer to be rotated.
func BruckAllgather(c Call, radix int) {
	n, cut, distances := c.N, c.Cut, powers(c.N, radix)
	c.Phase("allgather", len(distances), func(s *Step, r, i int) {
		d := distances[i]
		for hop := d; hop < min(radix*d, n); hop += d {
			count := min(d, n-hop)
			s.Sendrecv(wrap(r-hop, n), cut.Blocks(r, count), wrap(r+hop, n), cut.Blocks(r+hop, count))
		}
	})
}

// BruckAlltoall moves each block by one digit of its distance in each round. A member copies
// what it sends so many times, to pack and unpack it.
func BruckAlltoall(c Call, radix int, copies units.Bytes) {
	n, distances := c.N, powers(c.N, radix)
	// eachBlock visits what member r sends so many places on, in the round of the digit d.
	eachBlock := func(r, d, hop int, visit func(Span)) {
		for run := hop; run < n; run += d * radix {
			for gone := range min(d, n-run) { // the distance that the block has come
				visit(c.Pair(wrap(r-gone, n), wrap(r+run, n)))
			}
		}
	}
	c.Phase("exchange", len(distances), func(s *Step, r, i int) {
		d := distances[i]
		for hop := d; hop < min(radix*d, n); hop += d {
			blocks := n/(d*radix)*d + min(max(n%(d*radix)-hop, 0), d)
			sent, received := units.Bytes(blocks)*c.Size, units.Bytes(blocks)*c.Size
			if c.Uneven() {
				sent, received = 0, 0
				eachBlock(r, d, hop, func(block Span) { sent += block.Len })
				eachBlock(wrap(r-hop, n), d, hop, func(block Span) { received += block.Len })
			}
			if s.SendPacked(wrap(r+hop, n), sent) {
				eachBlock(r, d, hop, s.Carry)
			}
			s.Recv(wrap(r-hop, n), schedule.Sized(received))
			s.Copy(copies * sent)
			s.Pack(2 * blocks) // those that leave, and those that come
		}
	})
}

// RotatedBruckAllgather is BruckAllgather at radix 2, after which every member but the first
// rotates its buffer through a spare one.
func RotatedBruckAllgather(c Call) {
	BruckAllgather(c, 2)
	c.Phase("copy", 1, func(s *Step, r, _ int) {
		if r > 0 {
			s.Copy(2*c.Bytes - c.Offset(r))
		}
	})
}

// RotatedBruckAlltoall is BruckAlltoall at radix 2, between two rotations of the send buffer.
func RotatedBruckAlltoall(c Call) {
	c.Copy(c.Block(0).Len)
	BruckAlltoall(c, 2, 1)
	c.Copy(c.Block(0).Len)
}
