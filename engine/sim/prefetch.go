package sim

import "github.com/toruscope/toruscope/engine/sim/event"

// manyMessages is how many records, with their ranks, outgrow the cache.
const manyMessages = 1 << 13

// prefetch brings into the cache the messages that are about to arrive, their ranks and their receives.
//
// In a large run each of those is a cache miss, and each needs the one before. A short loop over a whole batch lets the
// processor wait for dozens at once, which saves up to a quarter of the run. Go has no prefetch, so the loops sum what they read.
func (s *sim) prefetch(batch []event.Event, picks event.Picks) {
	all := s.messages.Items
	if apart := batch[0].Ref - batch[len(batch)-1].Ref; len(all) <= manyMessages || max(apart, -apart) <= 4*event.BatchSize {
		return // the processor foresees records that follow each other
	}
	var arriving [event.BatchSize]*message
	count, sum := 0, int32(0)
	for ; picks != 0; picks = picks.Rest() {
		if e := &batch[picks.First()]; e.Channel.IsArrival() {
			arriving[count] = &all[e.Ref]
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
	s.prefetched = sum
}
