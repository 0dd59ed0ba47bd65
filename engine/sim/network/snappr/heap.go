package snappr

// laneHeap is a binary heap of a port's lanes, the most urgent first.
//
// Lanes often tie, and which then wins depends on how a heap moves its entries. So this one moves them as C++'s
// priority_queue does in GCC's library, and not as container/heap does.
type laneHeap struct {
	lanes      []int32
	shares     []share
	byPriority bool // and only then by deadline
}

// yields says whether lane a is less urgent than lane b.
func (h *laneHeap) yields(a, b int32) bool {
	x, y := &h.shares[a], &h.shares[b]
	if h.byPriority && x.Priority != y.Priority {
		return x.Priority < y.Priority
	}
	return x.deadline > y.deadline
}

func (h *laneHeap) push(lane int32) {
	h.lanes = append(h.lanes, lane)
	h.raise(len(h.lanes)-1, lane)
}

// raise puts a lane at place i, or as far above as it is more urgent.
func (h *laneHeap) raise(i int, lane int32) {
	for ; i > 0 && h.yields(h.lanes[(i-1)/2], lane); i = (i - 1) / 2 {
		h.lanes[i] = h.lanes[(i-1)/2]
	}
	h.lanes[i] = lane
}

// pop removes the first lane. Its place sinks to the bottom, to the right on a tie, and the last lane rises from there.
func (h *laneHeap) pop() int32 {
	first, end, hole := h.lanes[0], len(h.lanes)-1, 0
	for child := 1; child < end; child = 2*hole + 1 {
		if child+1 < end && !h.yields(h.lanes[child+1], h.lanes[child]) {
			child++
		}
		h.lanes[hole], hole = h.lanes[child], child
	}
	h.raise(hole, h.lanes[end])
	h.lanes = h.lanes[:end]
	return first
}
