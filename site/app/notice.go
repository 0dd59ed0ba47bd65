package app

import (
	"slices"
	"strings"
	"time"
)

// Tone is how serious a notice is, as a CSS class.
type Tone string

// The tones.
const (
	Plain   Tone = ""
	Caution Tone = "warn"
	Trouble Tone = "bad"
)

const (
	noticeLife = 8 * time.Second
	maxNotices = 4
)

// Notice is a line at the top of the page, with perhaps one thing to do about it.
type Notice struct {
	Tone   Tone
	Text   string
	Action string // the label of a button that calls Do
	Do     func()
}

// Notify shows a remark for a few seconds.
func (a *App) Notify(text string) {
	n := &Notice{Text: text}
	a.post(n)
	a.After(noticeLife, func() { a.Dismiss(n) })
}

// Warn shows a warning until it is dismissed.
func (a *App) Warn(text string) { a.post(&Notice{Tone: Caution, Text: text}) }

// Fault reports a bug in the page. A repeat is not shown again, since showing it may be what fails.
func (a *App) Fault(message string) {
	if message != a.lastFault && strings.Contains(message, "internal error") {
		a.lastFault = message
		a.post(&Notice{Tone: Trouble, Text: "Toruscope has hit a bug, but your text is safe. " + message})
	}
}

// post shows notices until they are dismissed, or another experiment is opened.
func (a *App) post(notices ...*Notice) {
	for _, n := range notices {
		a.Notices = slices.DeleteFunc(a.Notices, func(old *Notice) bool { return old.Text == n.Text })
		a.Notices = pushed(a.Notices, n, maxNotices)
	}
	a.Refresh()
}

// Dismiss removes a notice.
func (a *App) Dismiss(n *Notice) {
	a.Notices = slices.DeleteFunc(a.Notices, func(other *Notice) bool { return other == n })
}

// Copy puts text on the clipboard, and says whether that worked.
func (a *App) Copy(text string) {
	a.Host.Window.Copy(text, func(ok bool) {
		if ok {
			a.Notify("Copied.")
		} else {
			a.Notify("The browser does not allow copying here. Select the text and copy it yourself.")
		}
	})
}
