package sim

import "github.com/toruscope/toruscope/engine/event"

// manyMessages is how many records, with their ranks, outgrow the cache.
const manyMessages = 1 << 14

// warm brings into the cache the messages that arrive in a batch and their ranks, as pisces does for packets.
func (s *sim) warm(batch []event.Event, picks event.Picks) {
	var arriving [event.BatchSize]*message
	count, sum := 0, int32(0)
	for ; picks != 0; picks = picks.Rest() {
		if e := &batch[picks.First()]; e.Channel.Kind() == event.LogPArrival || e.Channel.Kind() == event.NIC {
			arriving[count%len(arriving)] = &s.messages.Items[e.Ref]
			sum += s.messages.Items[e.Ref].id
			count++
		}
	}
	for _, m := range arriving[:count] {
		r := &s.ranks[m.target()]
		sum += int32(r.node) + r.outgoing
	}
	s.warmth = sum
}
