package event

import (
	"github.com/toruscope/toruscope/engine/support/pool"
	"github.com/toruscope/toruscope/engine/units"
)

// heap is a binary min-heap of events. container/heap would cost a call for each comparison.
type heap struct {
	entries []entry
	events  pool.Pool[Event]
}

// entry repeats an event's time and channel, which settle most comparisons without a look at the event.
type entry struct {
	at      units.Time
	channel Channel
	event   int32
}

func newHeap() heap { return heap{events: pool.New[Event](0)} }

func (h *heap) first() *Event { return &h.events.Items[h.entries[0].event] }

func (h *heap) less(a, b entry) bool {
	if a.at != b.at {
		return a.at < b.at
	}
	if a.channel != b.channel {
		return a.channel < b.channel
	}
	return h.events.Items[a.event].before(&h.events.Items[b.event])
}

func (h *heap) push(key Key, site Site, payload Payload) {
	added := entry{key.At, key.Channel, h.events.Take()}
	e := &h.events.Items[added.event]
	e.Key, e.Site, e.Payload = key, site, payload
	h.entries = append(h.entries, added)
	h.raise(len(h.entries)-1, added)
}

// raise puts an entry at place i, or as far above as it belongs.
func (h *heap) raise(i int, added entry) {
	s := h.entries
	for ; i > 0 && h.less(added, s[(i-1)/2]); i = (i - 1) / 2 {
		s[i] = s[(i-1)/2]
	}
	s[i] = added
}

// pop removes the first event, which is good until the next push.
func (h *heap) pop() *Event {
	s, first := h.entries, h.first()
	h.events.Put(s[0].event)
	// The hole sinks to the bottom, where the last entry nearly always belongs.
	i, n := 0, len(s)-1
	for child := 1; child < n; child = 2*i + 1 {
		if h.less(s[child+1], s[child]) {
			child++
		}
		s[i], i = s[child], child
	}
	if i < n {
		h.raise(i, s[n])
	}
	h.entries = s[:n]
	return first
}
