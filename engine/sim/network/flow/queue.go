package flow

import "math"

// queue is a priority queue that is cheapest when keys tie. In a collective
// they nearly always do: a whole step begins together, and links of one speed
// yield few different shares. The heap orders lists of items with one key, and a
// small cache finds the list of a recent key. A miss only starts a second list.
type queue struct {
	heap   []tie
	cells  []cell
	vacant int32 // the first unused cell, or none
	size   int
	recent [1 << recentBits]tie // with the last cell of a list in place of the first
}

const recentBits = 8

type tie struct {
	key  int64
	cell int32
}

type cell struct{ item, next int32 }

// prepare makes the zero queue ready for use.
func (q *queue) prepare() {
	q.vacant = none
	for i := range q.recent {
		q.recent[i].key = -1
	}
}

// empty drops every item, in a time that follows the keys and not the items.
func (q *queue) empty() {
	for _, t := range q.heap {
		q.cached(t.key).key = -1
	}
	q.heap, q.cells, q.vacant, q.size = q.heap[:0], q.cells[:0], none, 0
}

func (q *queue) cached(key int64) *tie {
	return &q.recent[uint64(key)*0x9e3779b97f4a7c15>>(64-recentBits)]
}

// least returns the smallest key, or math.MaxInt64.
func (q *queue) least() int64 {
	if len(q.heap) == 0 {
		return math.MaxInt64
	}
	return q.heap[0].key
}

// push adds an item under a key that is not negative.
func (q *queue) push(key int64, item int32) {
	c := q.vacant
	if c == none {
		c, q.cells = int32(len(q.cells)), append(q.cells, cell{item, none})
	} else {
		q.vacant, q.cells[c] = q.cells[c].next, cell{item, none}
	}
	q.size++
	last := q.cached(key)
	if last.key == key {
		q.cells[last.cell].next, last.cell = c, c
		return
	}
	*last = tie{key, c}
	at := len(q.heap)
	q.heap = append(q.heap, tie{})
	for ; at > 0 && q.heap[(at-1)>>2].key > key; at = (at - 1) >> 2 {
		q.heap[at] = q.heap[(at-1)>>2]
	}
	q.heap[at] = tie{key, c}
}

// pop removes an item with the least key.
func (q *queue) pop() int32 {
	top := &q.heap[0]
	at := top.cell
	c := q.cells[at]
	q.cells[at].next, q.vacant = q.vacant, at
	q.size--
	top.cell = c.next
	if c.next == none {
		if last := q.cached(top.key); last.cell == at {
			last.key = -1
		}
		q.dropTop()
	}
	return c.item
}

// dropTop removes the root of the 4-ary heap.
func (q *queue) dropTop() {
	size := len(q.heap) - 1
	moved, heap := q.heap[size], q.heap[:size]
	q.heap = heap
	if size == 0 {
		return
	}
	at := 0
	for first := 1; first < size; first = 4*at + 1 {
		child, key := first, heap[first].key
		for c := first + 1; c < min(first+4, size); c++ {
			if heap[c].key < key {
				child, key = c, heap[c].key
			}
		}
		if key >= moved.key {
			break
		}
		heap[at], at = heap[child], child
	}
	heap[at] = moved
}
