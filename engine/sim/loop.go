package sim

import (
	"context"
	"errors"

	"github.com/toruscope/toruscope/engine/sim/event"
)

// pollEvery is the number of events between looks at the context and reports of progress.
const pollEvery = 1 << 16

// loop runs events until there are none.
func (s *sim) loop(ctx context.Context) error {
	for poll := int64(0); s.err == nil; {
		n := s.queue.Advance()
		switch {
		case s.queue.Overflowed():
			return ErrOverflow
		case n == 0:
			return nil
		case s.Deadline != 0 && s.queue.Start() > s.Deadline:
			return ErrDeadline
		}
		for _, o := range s.Observers {
			o.Reached(s.queue.Start())
		}
		s.runWindow()
		s.events += int64(n)
		if s.events >= poll {
			poll = s.events + pollEvery
			s.err = errors.Join(s.err, ctx.Err())
			if s.Progress != nil {
				s.Progress(s.received)
			}
		}
	}
	return s.err
}

// runWindow lets PISCES take its own out of each batch, and then is event.Queue.RunPicked. That is cut in two short loops,
// which are not inlined because a browser cannot optimise a function while it runs.
func (s *sim) runWindow() {
	q := s.queue
	for batch := q.Batch(); len(batch) > 0; batch = q.Batch() {
		picks := event.All(batch)
		if s.pisces != nil {
			picks = s.pisces.Forward(batch)
		}
		if len(s.messages.Items) > manyMessages && scattered(batch) {
			s.warm(batch, picks)
		}
		for {
			if q.More() {
				s.runAgenda()
			}
			if picks == 0 {
				break
			}
			picks = s.runAlone(batch, picks)
		}
	}
}

// runAlone runs the picked events until one leaves more to do at its site, and returns those after it.
//
//go:noinline
func (s *sim) runAlone(batch []event.Event, picks event.Picks) event.Picks {
	for picks != 0 {
		e := &batch[picks.First()]
		picks = picks.Rest()
		if !e.Alone() {
			if !e.Last() {
				continue
			}
			s.queue.Gather(e)
			return picks
		}
		if handle := s.onPisces[e.Channel.Kind()]; handle != nil {
			handle(s.pisces, e)
		} else {
			s.now, s.channel = e.At, e.Channel
			s.inNode[e.Channel.Kind()](s, e.Ref)
		}
		if s.queue.More() {
			return picks
		}
	}
	return 0
}

// runAgenda runs what is left at the present site.
//
//go:noinline
func (s *sim) runAgenda() {
	for s.queue.More() {
		e := s.queue.Next()
		if handle := s.onPisces[e.Channel.Kind()]; handle != nil {
			handle(s.pisces, e)
		} else {
			s.now, s.channel = e.At, e.Channel
			s.inNode[e.Channel.Kind()](s, e.Ref)
		}
	}
}

// fail ends the run after the present window, and stops r at once.
func (s *sim) fail(r *rank, err error) {
	r.asleep = true
	if s.err == nil {
		s.err = err
	}
}
