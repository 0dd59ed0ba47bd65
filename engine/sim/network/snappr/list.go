package snappr

import (
	"github.com/toruscope/toruscope/engine/sim/network/packet"
	"github.com/toruscope/toruscope/engine/units"
)

// head is a packet at a port.
type head struct {
	since units.Time // when it was ready to leave
	tail  units.Time // when its tail reaches the switch
	// ref is its place in its route. At a NIC it is its transfer, or the complement of that for the last packet to be cut.
	ref, size int32
	lane      packet.LaneID
}

// waiter is a run of packets that are alike, such as those into which a NIC cuts a transfer.
type waiter struct {
	head
	count, next int32
}

// list is a queue of packets.
type list struct {
	first, last int32
	bytes       units.Bytes
}

func (n *Network) front(q *list) *head { return &n.waiters.Items[q.first].head }

func (n *Network) push(q *list, h head) {
	q.bytes += units.Bytes(h.size)
	if last := &n.waiters.Items[q.last]; q.first != 0 && last.since == h.since && last.head == h {
		last.count++
		return
	}
	i := n.waiters.Take()
	w := &n.waiters.Items[i]
	w.head, w.count, w.next = h, 1, 0
	if q.first == 0 {
		q.first = i
	} else {
		n.waiters.Items[q.last].next = i
	}
	q.last = i
}

func (n *Network) pop(q *list) head {
	w := &n.waiters.Items[q.first]
	q.bytes -= units.Bytes(w.size)
	if w.count--; w.count == 0 {
		n.waiters.Put(q.first)
		q.first = w.next
	}
	return w.head
}
