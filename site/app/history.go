package app

import (
	"time"

	"github.com/toruscope/toruscope/site/job"
)

const (
	maxUndo    = 200 // edits of one experiment
	maxEarlier = 30  // experiments that Undo leads back through
	// typingPause ends an undo step.
	typingPause = 800 * time.Millisecond
)

// history is the undo stack of one experiment. It is ours, not the textarea's, because pickers, fixes and files must be in it too.
type history struct {
	now          job.Source
	past, future []job.Source
	typed        time.Time // of the last change, if it was a keystroke
}

// push makes next the present. A keystroke soon after another joins its step.
func (h *history) push(next job.Source, typed time.Time) {
	if typed.IsZero() || typed.Sub(h.typed) > typingPause {
		h.past = pushed(h.past, h.now, maxUndo)
	}
	h.now, h.future, h.typed = next, nil, typed
}

// pushed returns a stack with a new top, less the bottom if it is full.
func pushed[T any](stack []T, top T, most int) []T {
	return append(stack[max(0, len(stack)-most+1):], top)
}

// step puts the present onto one stack, and returns a new present from the other.
func step[T any](now T, from, to *[]T) T {
	last := len(*from) - 1
	next := (*from)[last]
	*from, *to = (*from)[:last], append(*to, now)
	return next
}

// CanUndo reports whether Undo would do anything.
func (a *App) CanUndo() bool { return len(a.current.history.past)+len(a.earlier) > 0 }

// CanRedo reports whether Redo would do anything.
func (a *App) CanRedo() bool { return len(a.current.history.future)+len(a.later) > 0 }

// Undo takes back the last edit or, if the experiment has none left, its opening.
func (a *App) Undo() {
	h := &a.current.history
	a.travel(&h.past, &h.future, &a.earlier, &a.later)
}

// Redo takes back the last Undo.
func (a *App) Redo() {
	h := &a.current.history
	a.travel(&h.future, &h.past, &a.later, &a.earlier)
}

func (a *App) travel(fromEdits, toEdits *[]job.Source, from, to *[]*experiment) {
	switch h := &a.current.history; {
	case len(*fromEdits) > 0:
		h.now, h.typed = step(h.now, fromEdits, toEdits), time.Time{}
		a.edited(false)
	case len(*from) > 0:
		a.show(step(a.current, from, to), askIfLong)
	}
}

// asOneStep makes all the edits of a function one step of undo.
func (a *App) asOneStep(edit func()) {
	h := &a.current.history
	before := *h
	if edit(); !h.now.Equal(before.now) {
		before.push(h.now, time.Time{})
		*h = before
	}
}
