package app

import (
	"time"

	"github.com/toruscope/toruscope/site/job"
)

// Work is kept in three places. The address bar has it as a link. The tab's session storage has it for a reload.
// The site's storage has it as an entry of Recent, once it has been edited, for when the tab is gone.
const (
	// keepDelay spaces writes to the address bar and to storage.
	keepDelay = 400 * time.Millisecond
	// maxAddressed is the size of the largest experiment that the address bar follows. Packing more would delay typing.
	maxAddressed = 128 << 10
	// maxKeptUndo is the size of the texts that Undo, and that Redo, can still reach after a reload.
	maxKeptUndo = 64 << 10

	sessionKey = "toruscope.tab"
)

// session is what the tab shows when it is loaded again at the address Fragment. A page goes on running for
// a moment after a reload has read its address, so a reload may also bring the one that the page had Before.
type session struct {
	record
	Fragment, Before string
	Entry            Entry    `json:"Draft"`
	Unsaved          bool     `json:",omitempty"`
	Past, Future     []string `json:",omitempty"` // of the history
}

func (a *App) keepSoon() {
	if a.Host.Window.Framed() {
		return
	}
	a.keepTimer.set(a, keepDelay, func() {
		var fragment string
		if pinned := a.current.pinned; a.Source().Size() <= maxAddressed && (pinned == nil || pinned.Size() <= maxAddressed) {
			fragment, _ = a.Fragment(a.current.view) // past the limit on links, the address is left bare
		}
		if _, old := a.Host.Window.Address(); old != fragment {
			a.fragmentBefore = old
			a.Host.Window.SetFragment(fragment)
		}
		a.store()
	})
}

// Flush stores any change that is waiting, for when the tab is hidden or closed.
// It leaves the address alone, because a reload has already read it.
func (a *App) Flush() {
	if a.keepTimer.pending() {
		a.store()
	}
}

func (a *App) store() {
	a.saveEntry()
	_, fragment := a.Host.Window.Address()
	e, h, storage := a.current, &a.current.history, a.Host.Session
	if !storage.Set(sessionKey, encode(session{e.record(), fragment, a.fragmentBefore, e.entry, e.unsaved, h.texts(h.past), h.texts(h.future)})) {
		storage.Set(sessionKey, "")
	} else if !e.storeFiles(storage, sessionKey) {
		a.warnOfFiles()
	}
}

// resume restores this tab's experiment if the page was reloaded.
func (a *App) resume(fragment string) bool {
	var s session
	if !decode(a.Host.Session.Get(sessionKey), &s) || fragment != s.Fragment && (fragment != s.Before || !a.Host.Window.Reloaded()) {
		return false
	}
	e := s.experiment(a.Host.Session.Get(sessionKey + filesSuffix))
	h := &e.history
	e.entry, e.unsaved, h.past, h.future = s.Entry, s.Unsaved, h.sources(s.Past), h.sources(s.Future)
	a.begin(e, askIfLong)
	return true
}

// texts returns the top of an undo stack, as far down as only the text differs from the present.
func (h *history) texts(stack []job.Source) (texts []string) {
	first, room := len(stack), maxKeptUndo
	for ; first > 0 && stack[first-1].SameFiles(h.now) && len(stack[first-1].Text) <= room; first-- {
		room -= len(stack[first-1].Text)
	}
	for _, source := range stack[first:] {
		texts = append(texts, source.Text)
	}
	return texts
}

// sources is the inverse of texts.
func (h *history) sources(texts []string) (stack []job.Source) {
	for _, text := range texts {
		stack = append(stack, h.now.With(job.MainFile, text))
	}
	return stack
}

type noStorage struct{}

func (noStorage) Get(string) string       { return "" }
func (noStorage) Set(string, string) bool { return false }
