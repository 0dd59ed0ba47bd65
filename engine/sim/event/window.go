package event

import "math/bits"

// BatchSize is the most events in a batch.
const BatchSize = 32

// batches is the window being run.
type batches struct {
	cursor, end int32 // the chunk of the next batch, and the end of the last

	planned int64   // counts windows, in units of 2^32
	latest  []int64 // by site: planned, plus the index of its last event. Its length is a power of two
}

// Batch returns the next few events of the window, or none at its end.
func (q *Queue) Batch() []Event {
	chunk := q.cursor
	if chunk == 0 {
		return nil
	}
	q.cursor = q.nextChunk[chunk]
	if q.cursor == 0 {
		return q.store[chunk*chunkSize : q.end]
	}
	return q.store[chunk*chunkSize:][:chunkSize]
}

// Alone says whether e is the only event of its site in the batches.
func (e *Event) Alone() bool { return e.link == 0 }

// last says whether e is the last of several that its site has in the batches.
func (e *Event) last() bool { return e.link > 0 }

// Picks is a set of the events of a batch, a bit for each.
type Picks uint64

// All returns the whole batch.
func All(batch []Event) Picks { return 1<<(len(batch)&63) - 1 }

// First returns the lowest index in a set that is not empty.
func (p Picks) First() int { return bits.TrailingZeros64(uint64(p)) }

// Rest returns the set without its first.
func (p Picks) Rest() Picks { return p & (p - 1) }

// plan links the events of a bucket that share a site.
// The last of a site's events holds the index of the one before it; each earlier one, the complement of that.
func (q *Queue) plan(b bucket) {
	q.planned += 1 << 32
	q.cursor, q.end = b.first, b.end
	for q.cursor != 0 {
		first := q.planned + int64(q.cursor)*chunkSize
		batch := q.Batch()
		link(batch, q.store, q.latest, first)
	}
	q.cursor = b.first
}

// link plans one batch, whose first event has the given number. Inlined, it would be short of registers.
//
//go:noinline
func link(batch, store []Event, latest []int64, number int64) {
	if len(latest) == 0 { // tells the compiler that the mask keeps within bounds
		return
	}
	planned := number &^ (1<<32 - 1)
	for i := range batch {
		e := &batch[i]
		last := &latest[int(e.Site)&(len(latest)-1)]
		// With no earlier event this is 0, a slot that is never used.
		earlier := max(*last-planned, 0)
		*last, e.link = number+int64(i), int32(earlier)
		store[earlier].link = ^store[earlier].link
	}
}

// gather puts the last event of a site on the agenda, and those before it.
func (q *Queue) gather(e *Event) {
	q.insert(e.Key, e.Site, e.Payload)
	for i := e.link; i != 0; i = ^e.link {
		e = &q.store[i]
		q.insert(e.Key, e.Site, e.Payload)
	}
	if q.left > q.listed {
		q.unlist()
	} else if q.Preview != nil && q.listed > shortList/4 {
		q.preview()
	}
}
