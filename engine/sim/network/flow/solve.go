package flow

import "math"

// solver finds max-min rates by progressive filling: the rates of all flows
// rise together, and each stops when one of its resources is full or it
// reaches its ceiling.
//
// It replays that process only where it would differ from last time. A
// resource is opened when something on it has changed, which sets its flows
// rising again. A flow that stops at its old rate changes nothing; one that
// stops short of it, or rises past it, opens its other resources. The work
// thus follows the flows whose rates change, not all those that are connected.
type solver struct {
	fresh    []int32 // flows that wait for their first rate
	relieved []int32 // bottlenecks that a flow has left

	fillings  []filling // by resource
	rising    uint32    // the mark of open resources and rising flows; rising+1 marks the flows that have stopped
	level     int64     // how high rates have risen
	levels    queue     // where to look next: resources by number, and flows by the complement of theirs
	unstopped int       // flows that are still rising. Once there are none, what is left in levels can change nothing
	work      int       // members visited
	retimed   int       // flows whose rates changed in the last solve
}

// filling is the state of a resource in the solve whose mark it has.
type filling struct {
	mark   uint32
	rising int32   // flows that have no rate yet
	spare  float64 // the capacity left for them
}

// manyFlows is about as many as stay in a processor's cache.
const manyFlows = 4096

// levelOf orders rates, and merges those within about 1e-9 of each other, which differ only by rounding.
func levelOf(rate float64) int64 { return int64(math.Float64bits(rate) >> 22) }

func (n *Network) solve() {
	n.nextMark()
	n.level, n.work = 0, 0
	if mostly := len(n.flows.Items) / 4; n.weights == nil && (len(n.fresh) > mostly || n.retimed > max(mostly, manyFlows)) {
		n.openAll()
	} else {
		n.openChanged()
	}
	n.fresh, n.relieved, n.retimed = n.fresh[:0], n.relieved[:0], 0
	for n.unstopped > 0 {
		n.level = n.levels.least()
		if item := n.levels.pop(); item >= 0 {
			n.fill(item)
		} else {
			n.reach(^item)
		}
	}
	n.levels.empty()
	n.solved(n.work)
	n.sweep()
}

func (n *Network) openChanged() {
	for _, i := range n.fresh {
		n.release(i, &n.flows.Items[i])
	}
	for _, r := range n.relieved {
		if n.fillings[r].mark != n.rising {
			n.open(r)
		}
	}
}

// openAll starts the filling again from nothing. When most flows are going to
// change anyway, one pass in the order of memory is far cheaper than finding out which.
func (n *Network) openAll() {
	flows, fillings, mark := n.flows.Items, n.fillings, n.rising
	for i := range flows {
		f := &flows[i]
		if !f.draining {
			continue
		}
		f.mark = mark
		n.unstopped++
		n.levels.push(levelOf(f.ceiling)+1, ^int32(i))
		n.work += int(f.length)
		for _, u := range n.uses[f.first : f.first+f.length] {
			if g := &fillings[u.resource]; g.mark != mark && n.resources[u.resource].count > 1 {
				g.mark, g.spare, g.rising = mark, n.capacity[u.resource], n.resources[u.resource].count
				n.levels.push(levelOf(g.spare/float64(g.rising)), u.resource)
			}
		}
	}
}

func (n *Network) nextMark() {
	n.rising += 2
	if n.rising != 0 {
		return
	}
	n.rising = 2 // the marks have gone round, and old ones must not pass for new
	for i := range n.flows.Items {
		n.flows.Items[i].mark = 0
	}
	clear(n.fillings)
}

// release opens the shared resources of a flow that may rise to its ceiling.
// A resource with one flow needs no watching: it is part of that ceiling.
func (n *Network) release(i int32, f *flow) {
	if f.mark != n.rising {
		n.raise(i, f)
	}
	resources, fillings, mark := n.resources, n.fillings, n.rising
	for _, u := range n.uses[f.first : f.first+f.length] {
		if fillings[u.resource].mark != mark && resources[u.resource].count > 1 {
			n.open(u.resource)
		}
	}
}

// raise sets a flow rising, to be looked at when it reaches its old rate, or its ceiling if it is new.
// The level is one higher, so that a resource that fills at the same rate is seen first.
func (n *Network) raise(i int32, f *flow) {
	f.mark = n.rising
	n.unstopped++
	mark := f.rate
	if mark == 0 {
		mark = f.ceiling
	}
	n.levels.push(levelOf(mark)+1, ^i)
}

// open sets rising those flows of a resource that have not stopped below the present level.
func (n *Network) open(index int32) {
	r := &n.resources[index]
	spare, rising := n.capacity[index], int32(0)
	for _, m := range n.members[r.first : r.first+r.count] {
		switch f := &n.flows.Items[m.flow]; {
		case f.mark == n.rising:
			rising++
		case f.mark == n.rising+1 || f.rate > 0 && levelOf(f.rate)+1 < n.level:
			spare -= f.rate
		default:
			n.raise(m.flow, f)
			rising++
		}
	}
	g := &n.fillings[index]
	g.mark, g.spare, g.rising = n.rising, spare, rising
	if n.weights != nil {
		n.weighFilling(index, g)
	}
	n.work += int(r.count)
	if r.count > 1 && rising > 0 {
		n.levels.push(levelOf(n.share(index, g)), index)
	}
}

// share returns the rate at which the rising flows would fill a resource.
// The floor keeps a rounding error from stopping a flow dead.
func (n *Network) share(index int32, g *filling) float64 {
	spare := g.spare
	if floor := n.capacity[index] * 1e-12; spare < floor {
		spare = floor
	}
	if n.weights != nil {
		return spare / math.Abs(n.weights.demand[index]) // which a rounding error could make negative
	}
	return spare / float64(g.rising)
}

// fill stops the rising flows of a resource, if it is full at this level.
// Shares only grow as flows stop elsewhere, so one that has grown is just queued again.
func (n *Network) fill(index int32) {
	g := &n.fillings[index]
	if g.rising == 0 {
		return
	}
	share := n.share(index, g)
	if level := levelOf(share); level > n.level {
		n.levels.push(level, index)
		return
	}
	r := &n.resources[index]
	flows, mark := n.flows.Items, n.rising
	for _, m := range n.members[r.first : r.first+r.count] {
		if f := &flows[m.flow]; f.mark == mark {
			n.stop(m.flow, f, share, index)
		}
	}
}

// reach handles a flow that has risen to its old rate or to its ceiling.
func (n *Network) reach(i int32) {
	switch f := &n.flows.Items[i]; {
	case f.mark != n.rising:
	case levelOf(f.ceiling) < n.level:
		n.stop(i, f, f.ceiling, none)
	case n.fillings[f.bottleneck].mark != n.rising: // what held it is as it was
		n.stop(i, f, f.rate, f.bottleneck)
	default:
		n.release(i, f)
		n.levels.push(levelOf(f.ceiling)+1, ^i)
	}
}

// stop gives a rising flow its rate.
func (n *Network) stop(i int32, f *flow, rate float64, bottleneck int32) {
	if rate >= f.ceiling {
		rate, bottleneck = f.ceiling, none
	}
	gain := levelOf(rate) - levelOf(f.rate)
	if same := gain >= -1 && gain <= 1; !same || bottleneck != f.bottleneck {
		n.retime(i, f, rate, bottleneck)
	}
	f.mark = n.rising + 1
	n.unstopped--
	uses, fillings, rate := n.uses[f.first:f.first+f.length], n.fillings, f.rate
	if n.weights != nil {
		n.stopWeighted(i, f)
	} else {
		for _, u := range uses { // open or not, which would cost more to ask: opening sets a filling anew
			g := &fillings[u.resource]
			g.spare -= rate
			g.rising--
		}
	}
	if gain >= -1 {
		return
	}
	for _, u := range uses {
		if r := &n.resources[u.resource]; r.holding > 0 && r.count > 1 && fillings[u.resource].mark != n.rising {
			n.open(u.resource)
		}
	}
}
