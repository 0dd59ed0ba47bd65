package titrace

import (
	"cmp"
	"maps"

	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// resolveWaits works out which requests each wait and test is for.
func (log *rankLog) resolveWaits(r program.Rank, rank *Rank) {
	for i := range log.events {
		// The start of a persistent receive does not give its source, though its wait does.
		if name := &log.events[i].request; log.persistent[name.tag] && name.dst == r {
			name.src = program.AnySource
		}
	}
	findTests(log.events)
	w := waiter{rank: rank, queues: map[request][]int32{}, found: map[int32][]int32{}, done: make([]bool, len(rank.Actions))}
	for i := range log.events {
		w.follow(int32(i), &log.events[i])
	}
	stable.SortFunc(rank.Waits, func(a, b Wait) int { return cmp.Compare(a.Before, b.Before) })
	log.events = nil
}

// waiter goes through the events of a rank, and adds its waits.
type waiter struct {
	rank   *Rank
	queues map[request][]int32 // the actions that are left for a wait to complete, oldest first
	swept  []int32             // those that the next waitall covers, unless a wait comes first
	found  map[int32][]int32   // those that a test completes, by its event
	// How many requests the rank has made, and how many of them it knows to be complete.
	made, complete int
	done           []bool // by action: some wait has named it
}

func (w *waiter) follow(index int32, e *event) {
	switch e.kind {
	case posted:
		w.post(e)
	case waited:
		queue := w.queues[e.request]
		for len(queue) > 0 && !w.wait(e, queue[0]) {
			queue = queue[1:]
		}
		if w.queues[e.request] = queue; len(queue) <= 1 {
			delete(w.queues, e.request)
		}
	case waitedAll:
		for _, action := range w.swept {
			w.wait(e, action)
		}
		w.swept = w.swept[:0]
		maps.DeleteFunc(w.queues, func(name request, _ []int32) bool { return name.src != ofCollective })
	case waitedAny:
		w.complete = min(w.complete+1, w.made)
		w.rank.Actions[e.action].Amount = float64(w.complete)
		if w.complete == w.made {
			w.swept = w.swept[:0]
			clear(w.queues)
		}
	default:
		for _, action := range w.found[index] {
			w.wait(e, action)
		}
		delete(w.found, index)
	}
}

func (w *waiter) post(e *event) {
	w.made++
	if e.foundBy != 0 {
		w.found[e.foundBy] = append(w.found[e.foundBy], e.action)
		return
	}
	w.queues[e.request] = append(w.queues[e.request], e.action)
	// Like SimGrid's replay, a waitall takes all that is open. But it spares a collective that has a wait of its own.
	if !e.awaited || e.request.src != ofCollective {
		w.swept = append(w.swept, e.action)
	}
}

// wait makes what follows an event wait for an action, and reports whether nothing had done so yet.
func (w *waiter) wait(e *event, action int32) bool {
	if w.done[action] {
		return false
	}
	w.done[action], w.complete = true, min(w.complete+1, w.made)
	w.rank.Waits = append(w.rank.Waits, Wait{Before: e.action, For: action})
	return true
}
