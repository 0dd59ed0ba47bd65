package workload

import "github.com/toruscope/toruscope/engine/workload/program"

// Steps is Sends with the steps counted across ranks: the step of a message is when it would leave if
// every message took one unit of time. Replays, whose order depends on timing, keep each rank's own count.
func (w *Workload) Steps() ([]Send, error) {
	sends, err := w.Sends()
	p := w.NewProgram()
	if err != nil || program.Watches(p) {
		return sends, err
	}
	c := unitClock{program: p, sends: sends, ranks: make([]unitRank, w.Ranks), arrivals: map[channel][]int32{}}
	for i := len(sends) - 1; i >= 0; i-- {
		c.ranks[sends[i].Src].nextSend = i
	}
	for r := range program.Rank(w.Ranks) {
		c.wake(r)
	}
	for ; len(c.awake) > 0; c.awake = c.awake[1:] {
		c.advance(c.awake[0])
	}
	return sends, nil
}

type channel struct {
	src, dst program.Rank
	tag      program.Tag
}

// unitClock runs a program on a network where every message takes 1, and nothing else takes any time.
type unitClock struct {
	program  program.Program
	step     program.Step
	sends    []Send
	ranks    []unitRank
	arrivals map[channel][]int32 // of the messages not yet received
	awake    []program.Rank
}

type unitRank struct {
	now         int32
	sends       []int32   // when each open one completes
	recvs       []channel // open
	allowed     program.Open
	nextSend    int // its place in the listing
	awake, done bool
}

func (c *unitClock) wake(r program.Rank) {
	if rank := &c.ranks[r]; !rank.awake && !rank.done {
		rank.awake = true
		c.awake = append(c.awake, r)
	}
}

func (c *unitClock) advance(r program.Rank) {
	rank := &c.ranks[r]
	for !rank.done && c.wait(rank) {
		c.step.Reset()
		rank.done = !c.program.Next(r, nil, &c.step)
		rank.allowed = c.step.Open
		for _, op := range c.step.Ops {
			c.post(r, op)
		}
	}
	rank.awake = false
}

func (c *unitClock) post(r program.Rank, op program.Op) {
	switch rank := &c.ranks[r]; {
	case op.Protocol == program.Launch, op.Peer == r:
	case op.Kind == program.Recv:
		rank.recvs = append(rank.recvs, channel{op.Peer, r, op.Tag})
	default:
		to, arrival := channel{r, op.Peer, op.Tag}, rank.now+1
		c.sends[rank.nextSend].Step, rank.nextSend = arrival, rank.nextSend+1
		c.arrivals[to] = append(c.arrivals[to], arrival)
		rank.sends = append(rank.sends, arrival)
		c.wake(op.Peer)
	}
}

// wait completes a rank's oldest operations until its step's wait is over, or returns false if a message is yet to be sent.
func (c *unitClock) wait(rank *unitRank) bool {
	for ; len(rank.sends) > int(rank.allowed.Sends); rank.sends = rank.sends[1:] {
		rank.now = max(rank.now, rank.sends[0])
	}
	for ; len(rank.recvs) > int(rank.allowed.Recvs); rank.recvs = rank.recvs[1:] {
		from := rank.recvs[0]
		queue := c.arrivals[from]
		if len(queue) == 0 {
			return false
		}
		rank.now, c.arrivals[from] = max(rank.now, queue[0]), queue[1:]
		if len(queue) == 1 {
			delete(c.arrivals, from)
		}
	}
	return true
}
