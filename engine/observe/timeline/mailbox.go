package timeline

import (
	"cmp"

	"github.com/toruscope/toruscope/engine/sim"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Mailbox is the observer that lists the sends and receives of one rank.
type Mailbox struct {
	Mail
	list List[Message]
}

func byPosting(a, b Message) int {
	return cmp.Or(cmp.Compare(a.Posted, b.Posted), cmp.Compare(a.Number, b.Number))
}

// NewMailbox returns the mailbox of a rank.
func NewMailbox(r program.Rank) *Mailbox {
	b := new(Mailbox)
	b.Wanted = func(m *sim.Message) bool { return m.Src == r || m.Dst == r }
	b.Deliver = func(m Message) { b.list.add(m, byPosting) }
	return b
}

// Messages returns the messages of a run that is over, in order of posting.
func (b *Mailbox) Messages() *List[Message] {
	b.Flush()
	b.list.settle(byPosting)
	return &b.list
}
