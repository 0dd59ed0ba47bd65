package program

import "math"

// All is the value of a field of Open that leaves every operation of that kind open.
const All = math.MaxInt32

// Open is how many of a stream's operations, from this step and earlier ones, may be incomplete when
// a step's wait ends. The zero value waits for everything.
type Open struct{ Sends, Recvs int32 }

// NoWait returns the wait that leaves everything open.
func NoWait() Open { return Open{All, All} }

// Wait counts the open operations of a stream, and says when the wait of its step is over.
// Whatever runs a program does its waiting by this type. The zero value waits for nothing.
type Wait struct {
	open, allowed Open
	spare         OpID
	forAny        bool // the step has Any, and nothing has completed since it began
}

// Forever returns a wait that nothing but a completion ends, though nothing is open.
func Forever() Wait { return Wait{forAny: true} }

// Begin starts the wait of a step. Its operations count once they are posted.
func (w *Wait) Begin(s *Step) {
	w.allowed, w.spare, w.forAny = s.Open, s.Spare, s.Any
	if s.Any {
		w.allowed = NoWait()
	}
}

// Post counts an operation as open. A fork is a Recv.
func (w *Wait) Post(kind Kind) {
	if kind == Send {
		w.open.Sends++
	} else {
		w.open.Recvs++
	}
}

// Complete counts an open operation off.
func (w *Wait) Complete(kind Kind, id OpID) {
	w.forAny = false
	if kind == Send {
		w.open.Sends--
		return
	}
	w.open.Recvs--
	if id != 0 && id == w.spare { // the one receive that could stay open has not
		w.allowed.Recvs = 0
	}
}

// CompleteSend is Complete for a send of a program that is no Watcher.
func (w *Wait) CompleteSend() { w.open.Sends-- }

// Blocked reports whether the wait goes on.
func (w *Wait) Blocked() bool {
	return w.open.Recvs > w.allowed.Recvs || w.open.Sends > w.allowed.Sends || w.forAny
}
