package sim

import "github.com/toruscope/toruscope/engine/sim/event"

// manyMessages is how many records, with their ranks, outgrow the cache.
const manyMessages = 1 << 13

// scattered guesses whether a batch's records lie far apart. The processor foresees those that follow each other.
func scattered(batch []event.Event) bool {
	apart := batch[0].Ref - batch[len(batch)-1].Ref
	return max(apart, -apart) > 4*event.BatchSize
}

// preview warms the next events of a crowded site. What was warmed with their batches has left the cache by now.
func (s *sim) preview(events []event.Event) {
	if s.pisces != nil {
		s.pisces.Warm(events)
	}
	s.warm(events, event.All(events))
}

// warm brings into the cache the messages that arrive in a batch, their ranks and their receives, as pisces does for packets.
func (s *sim) warm(batch []event.Event, picks event.Picks) {
	var arriving [event.BatchSize]*message
	count, sum, all := 0, int32(0), s.messages.Items
	for ; picks != 0; picks = picks.Rest() {
		if e := &batch[picks.First()]; e.Channel.Kind() == event.LogPArrival || e.Channel.Kind() == event.NIC {
			arriving[count%len(arriving)] = &all[e.Ref]
			sum += all[e.Ref].id
			count++
		}
	}
	for _, m := range arriving[:count] {
		r := &s.ranks[m.target()]
		sum += int32(r.node) + r.outgoing
	}
	if s.queues.used > manyMessages {
		for _, m := range arriving[:count] {
			sum += all[s.queues.guess(m.envelope()).first].id
		}
	}
	s.warmth = sum
}
