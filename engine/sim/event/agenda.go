package event

// shortList is how many events an agenda keeps in order by insertion. A power of two, and at most 1<<kindBits.
const shortList = 16

// agenda is what is left to run in this window at the site being run.
type agenda struct {
	left int // events in all
	// marks[:listed] are the short list, last first. The others name the slots that are free.
	listed int
	marks  [shortList]mark
	slots  [shortList]Event
	excess heap // what did not fit the list

	// These, if set, are shown events shortly before they run. Prefetch is for the nodes, and sees every batch.
	// Both see the events of a crowded site again, since by then what came with their batches has left the cache.
	// Preview sees them in the order in which they will run.
	Prefetch func([]Event, Picks)
	Preview  func([]Event)
	upcoming [shortList]Event // lent to Preview
}

// mark is, from the top, the low half of an event's time, its channel's place, and its slot.
// A window is aligned and at most 2^32 ticks wide, so marks that differ above the slot are in their events' order.
type mark uint64

const slotMask = shortList - 1

func markOf(key Key) mark { return mark(key.At)<<32 | mark(key.Channel.Place()) }

func newAgenda() agenda {
	a := agenda{excess: newHeap()}
	for i := range a.marks {
		a.marks[i] = mark(i)
	}
	return a
}

// pop returns the next event of the site being run. It is good until another is added.
func (a *agenda) pop() *Event {
	if a.left != a.listed {
		return a.popOfMany()
	}
	a.left--
	a.listed--
	return &a.slots[a.marks[a.listed&slotMask]&slotMask]
}

func (a *agenda) popOfMany() *Event {
	if a.listed <= shortList/4 {
		before := a.listed
		for a.listed < shortList && a.left > a.listed {
			e := a.excess.pop()
			a.left--
			a.insert(e.Key, e.Site, e.Payload)
		}
		if a.Preview != nil && a.listed > before {
			a.preview()
		}
		if a.Prefetch != nil && a.listed == shortList {
			a.Prefetch(a.slots[:], All(a.slots[:]))
		}
	}
	a.left--
	if e := &a.slots[a.marks[(a.listed-1)&slotMask]&slotMask]; a.left < a.listed || e.before(a.excess.first()) {
		a.listed--
		return e
	}
	return a.excess.pop()
}

func (a *agenda) preview() {
	for i, m := range a.marks[:a.listed] {
		a.upcoming[a.listed-1-i] = a.slots[m&slotMask]
	}
	a.Preview(a.upcoming[:a.listed])
}

// unlist moves the short list to the heap, from which it will be filled with the events that come first.
func (a *agenda) unlist() {
	for _, m := range a.marks[:a.listed] {
		e := &a.slots[m&slotMask]
		a.excess.push(e.Key, e.Site, e.Payload)
	}
	a.listed = 0
}

func (a *agenda) insert(key Key, site Site, payload Payload) {
	i := a.listed
	a.left++
	if i == shortList {
		a.excess.push(key, site, payload)
		return
	}
	a.listed++
	slot := a.marks[i&slotMask] & slotMask
	e, added := &a.slots[slot], markOf(key)|slot
	e.Key, e.Site, e.Payload = key, site, payload
	for ; i > 0; i-- {
		later := a.marks[(i-1)&slotMask]
		if later > added|slotMask || later^added <= slotMask && e.before(&a.slots[later&slotMask]) {
			break
		}
		a.marks[i&slotMask] = later
	}
	a.marks[i&slotMask] = added
}

// WouldBeNext says whether an event with this key, if added now, would surely be the next to run at the present site.
// A handler that has nothing else left to do may then run it without the queue.
func (q *Queue) WouldBeNext(key Key) bool {
	return int64(key.At)>>(q.shift&63) == q.window &&
		(q.left == 0 || q.left == q.listed && q.marks[(q.listed-1)&slotMask] > markOf(key)|slotMask)
}
