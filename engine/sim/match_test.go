package sim

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/toruscope/toruscope/engine/support/pool"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// MPI's rule is two lists, each searched from its front.
func TestMatchingEqualsASearchOfTwoLists(t *testing.T) {
	takes := func(receive, send program.Op) bool {
		return (receive.Peer == program.AnySource || receive.Peer == send.Peer) &&
			(receive.Tag == send.Tag || receive.Tag == program.AnyTag && send.Tag >= 0)
	}
	take := func(list *[]program.Op, fits func(program.Op) bool) (id program.OpID) {
		if i := slices.IndexFunc(*list, fits); i >= 0 {
			id = (*list)[i].ID
			*list = slices.Delete(*list, i, i+1)
		}
		return id
	}
	rng := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		s, r := &sim{Input: Input{MaxOpen: math.MaxInt32}, messages: pool.New[message](1), queues: newTable[list](), unexpected: wildcardIndex{lists: newTable[list]()}}, new(rank)
		var receives, unexpected []program.Op
		sources, tags, wildEvery := 1+rng.Int32N(20), 1+rng.Int32N(20), 2+rng.IntN(50)
		for id := range program.OpID(400) {
			op := program.Op{ID: id + 1, Peer: program.Rank(rng.Int32N(sources)), Tag: program.Tag(2*rng.Int32N(tags) - 2)}
			var got, want program.OpID
			if rng.IntN(2) == 0 {
				i := s.messages.Take()
				m := &s.messages.Items[i]
				*m = message{id: i, src: op.Peer, dst: r.id, tag: op.Tag, send: op.ID}
				if m.mode = short; s.matchMessage(r, m) {
					got = m.recv
				}
				if want = take(&receives, func(receive program.Op) bool { return takes(receive, op) }); want == 0 {
					unexpected = append(unexpected, op)
				}
			} else {
				if rng.IntN(wildEvery) == 0 {
					op.Peer = program.AnySource
				}
				if rng.IntN(wildEvery) == 0 {
					op.Tag = program.AnyTag
				}
				if r.mayPostFirst(&op) {
					r.postFirst(&op)
				} else if i := s.matchReceive(r, &op); i != 0 {
					got = s.messages.Items[i].send
				}
				if want = take(&unexpected, func(send program.Op) bool { return takes(op, send) }); want == 0 {
					receives = append(receives, op)
				}
			}
			if got != want {
				t.Fatalf("%+v is matched with operation %d, not %d", op, got, want)
			}
		}
	}
}
