package deadlock

import (
	"errors"
	"fmt"
	"slices"

	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// MaxSteps is the limit on the steps that are followed in one stage of a routing with choices.
const MaxSteps = 1 << 24

// ErrUnsound is the error of a routing that breaks its own terms, and so may deadlock without a credit loop to show.
var ErrUnsound = errors.New("the routing is unsound")

// explorer adds every step that a routing.Chooser may take.
//
// A packet never waits for an optional step, so no channel depends on one. That and a step that is not optional
// at every switch is Duato's condition for networks that buffer whole packets.
//
// Following every triple of source, via and destination would take cubic time. So each stage is followed by itself, and where
// one ends and the next begins, any channel that leads in is taken to depend on any that leads out. That can only add loops.
type explorer struct {
	*dependencies
	choices routing.Choices
	// At a start packets set out for any destination, and at a fork for any via.
	starts, forks junctions
	optional      bool // some step is

	// The search towards one target:
	target topology.Switch
	found  map[position]span
	steps  []routing.Step // of all the positions found, in that order
	work   int
	err    error
}

type position struct {
	at topology.Switch
	routing.Progress
}

// span is the place in explorer.steps of the steps out of a position.
type span struct{ first, end int32 }

type junction struct {
	position
	in, out []channel
}

type junctions struct {
	all      []*junction
	index    map[position]*junction
	followed int
}

func (js *junctions) at(p position) *junction {
	j := js.index[p]
	if j == nil {
		j = &junction{position: p}
		js.index[p], js.all = j, append(js.all, j)
	}
	return j
}

// fresh returns the junctions that it has not returned before.
func (js *junctions) fresh() []*junction {
	fresh := js.all[js.followed:]
	js.followed = len(js.all)
	return fresh
}

func include(set *[]channel, c channel) {
	if c != noChannel && !slices.Contains(*set, c) {
		*set = append(*set, c)
	}
}

// noChannel is that by which a packet comes from its node.
const noChannel channel = -1

// followChoices adds the dependencies of r, and reports whether it has optional steps.
func followChoices(g *dependencies, r routing.Chooser) (optional bool, _ error) {
	x := &explorer{dependencies: g, choices: r.NewChoices(), found: map[position]span{}}
	x.starts.index, x.forks.index = map[position]*junction{}, map[position]*junction{}
	edge := g.m.Edge()
	for _, s := range edge {
		x.starts.at(position{at: s})
	}
	for x.err == nil && x.starts.followed < len(x.starts.all) {
		x.followStage(x.starts.fresh(), edge, func(j *junction) span { return x.stepsOf(j.position) })
		x.followStage(x.forks.fresh(), g.m.Working(), x.diversionsOf)
	}
	for _, j := range slices.Concat(x.starts.all, x.forks.all) {
		for _, in := range j.in {
			for _, out := range j.out {
				g.depend(in, out)
			}
		}
	}
	return x.optional, x.err
}

// followStage follows the packets from some junctions to each target.
func (x *explorer) followStage(from []*junction, targets []topology.Switch, firstSteps func(*junction) span) {
	x.work = 0
	for i := 0; i < len(targets) && x.err == nil; i++ {
		x.target, x.steps = targets[i], x.steps[:0]
		clear(x.found)
		for _, j := range from {
			if j.at != x.target {
				x.leave(j, firstSteps(j))
			}
		}
		for next := 0; next < len(x.steps) && x.err == nil; next++ {
			x.take(x.steps[next])
		}
		if steps := float64(x.work) / float64(i+1) * float64(len(targets)); steps > MaxSteps {
			x.err = fmt.Errorf("its packets may take about %.1g steps, over the limit of %d for a check", steps, MaxSteps)
		}
	}
}

// leave records the first steps out of a junction.
func (x *explorer) leave(j *junction, steps span) {
	if x.choices.MayDivert(j.at, x.target, j.Progress) {
		x.forks.at(j.position)
	}
	for _, step := range x.steps[steps.first:steps.end] {
		switch {
		case x.broken(step) && x.starts.index[j.position] == j:
			x.rescue(j.at, j.in...)
		case !x.broken(step) && !step.Optional:
			include(&j.out, x.use(step.Hop))
		}
	}
}

// take finds what a packet may wait for after a step.
func (x *explorer) take(step routing.Step) {
	if int(step.Lane) >= int(x.lanes) {
		x.err = fmt.Errorf("%w: it takes lane %d, but has only %d", ErrUnsound, step.Lane, x.lanes)
	}
	if x.broken(step) || x.err != nil {
		return
	}
	x.optional = x.optional || step.Optional
	in, p := x.use(step.Hop), position{x.m.To[step.Link], step.Progress}
	if p.at == x.target {
		if p.Stage == routing.ToVia {
			include(&x.starts.at(position{p.at, p.Begin(routing.FromVia)}).in, in)
		}
		return
	}
	if x.choices.MayDivert(p.at, x.target, p.Progress) {
		include(&x.forks.at(p).in, in)
	}
	steps := x.stepsOf(p)
	x.work += int(steps.end - steps.first)
	for _, next := range x.steps[steps.first:steps.end] {
		if x.broken(next) {
			x.rescue(p.at, in)
		} else if !next.Optional && int(next.Lane) < int(x.lanes) {
			x.depend(in, x.use(next.Hop))
		}
	}
}

func (x *explorer) broken(step routing.Step) bool { return x.m.To[step.Link] == topology.NoSwitch }

// rescue records that packets may find a failed link in their way at a switch.
func (x *explorer) rescue(at topology.Switch, in ...channel) {
	j := x.starts.at(position{at, routing.Progress{Stage: routing.Rescued}})
	for _, c := range in {
		include(&j.in, c)
	}
}

// stepsOf returns the steps from a position towards the target. New ones join those that are yet to be taken.
func (x *explorer) stepsOf(p position) span {
	var s span
	shared := p.Done == 0 // a position along a fixed route is reached only from the one before
	if shared {
		if s, known := x.found[p]; known {
			return s
		}
	}
	s.first, x.steps = int32(len(x.steps)), x.choices.Steps(x.steps, p.at, x.target, p.Progress)
	s.end = int32(len(x.steps))
	if shared {
		x.found[p] = s
	}
	if s.end > s.first && !slices.ContainsFunc(x.steps[s.first:], func(step routing.Step) bool { return !step.Optional }) {
		x.err = fmt.Errorf("%w: at %s a packet has no escape", ErrUnsound, x.m.SwitchName(p.at))
	}
	return s
}

func (x *explorer) diversionsOf(j *junction) (s span) {
	s.first, x.steps = int32(len(x.steps)), x.choices.Diversions(x.steps, j.at, x.target, j.Progress)
	s.end = int32(len(x.steps))
	x.work++
	return s
}
