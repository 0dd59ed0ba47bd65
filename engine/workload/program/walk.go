package program

import "iter"

// Walk yields the steps of a rank as they would come if every send and receive completed at once, each with
// the program of its stream. Streams take turns, a step each. A step is valid until the next is yielded.
func Walk(p Program, r Rank) iter.Seq2[Program, *Step] {
	return func(yield func(Program, *Step) bool) {
		var step Step
		w := walker{}
		w.offerTurn(&walkedStream{Fork: Fork{Program: p}})
		for w.first != nil {
			stream := w.first
			w.first, stream.queued = stream.next, false
			step.Reset()
			if stream.ending {
				w.join(stream)
				continue
			}
			if stream.ending = !stream.Program.Next(r, stream.done, &step); stream.ending {
				step.Reset() // to wait for all that it has forked
			} else if !yield(stream.Program, &step) {
				return
			}
			w.begin(stream, &step)
		}
	}
}

// walker queues the streams whose waits are over.
type walker struct{ first, last *walkedStream }

type walkedStream struct {
	Fork
	Wait
	parent, next   *walkedStream
	done           []OpID
	queued, ending bool
}

func (w *walker) begin(stream *walkedStream, step *Step) {
	stream.Begin(step)
	stream.done = stream.done[:0]
	for _, op := range step.Ops {
		stream.Post(op.Kind)
		stream.Complete(op.Kind, op.ID)
		stream.done = append(stream.done, op.ID)
	}
	for _, fork := range step.Forks {
		stream.Post(Recv)
		w.offerTurn(&walkedStream{Fork: fork, parent: stream})
	}
	w.offerTurn(stream)
}

// join tells the parent of a stream that it has ended.
func (w *walker) join(stream *walkedStream) {
	if parent := stream.parent; parent != nil {
		parent.Complete(Recv, stream.ID)
		parent.done = append(parent.done, stream.ID)
		w.offerTurn(parent)
	}
}

func (w *walker) offerTurn(stream *walkedStream) {
	if stream.queued || stream.Blocked() {
		return
	}
	if w.first == nil {
		w.first = stream
	} else {
		w.last.next = stream
	}
	w.last, stream.next, stream.queued = stream, nil, true
}
