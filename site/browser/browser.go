// Package browser states what the page needs from the browser, as small interfaces.
// Package wasm implements them with safejs, and package apptest without a browser.
//
// Every callback runs on the page's one event loop, so the page has no goroutines and no locks.
package browser

import (
	"io"
	"time"

	vugujs "github.com/vugu/vugu/js"

	"github.com/toruscope/toruscope/site/wire"
)

// Host is the browser that the page runs in.
type Host struct {
	Loop    Loop
	Window  Window
	Files   Files
	Workers Workers
	Painter Painter
	Local   Storage // shared by this site's tabs, and kept
	Session Storage // this tab's alone; it outlives a reload

	// Element wraps the value that vg-js-create and vg-js-populate pass.
	Element func(vugujs.Value) Element
}

// Loop is the event loop.
type Loop interface {
	// Refresh asks for a render. Requests made during one event are merged.
	Refresh()
	// After calls f once d has passed, unless stop is called first. It does not render.
	After(d time.Duration, f func()) (stop func())
}

// Window is the tab or frame.
type Window interface {
	// Address returns the page's URL up to the "#", and the fragment after it. If the URL ends there, the fragment is the "#" itself.
	Address() (base, fragment string)
	// Reloaded reports whether the page was loaded by a reload, and not from a link.
	Reloaded() bool
	// SetFragment rewrites the address without adding to the history.
	SetFragment(fragment string)
	// PublicBase returns the address that the site was built to be shared under, if any.
	PublicBase() string
	Framed() bool
	PrefersDark() bool
	SetDark(dark bool)
	// Copy puts text on the clipboard, which frames may forbid.
	Copy(text string, done func(ok bool))
	// Focus moves the keyboard to the element with that id, after the next render.
	Focus(id string)
	// SelectAll focuses the field with that id and selects its text, after the next render.
	SelectAll(id string)
	// Reveal scrolls the element with that id into view, after the next render.
	Reveal(id string)
}

// File is a file that the user chose or dropped.
type File struct {
	Name string
	Data []byte
	Err  error
}

// Files moves files to and from the user's disk.
type Files interface {
	Pick(chosen func([]File))
	OnDrop(dropped func([]File))
	Download(name, mime string, data []byte)
}

// Storage keeps strings. Where the browser forbids that, Get finds nothing and Set reports false.
type Storage interface {
	Get(key string) string
	Set(key, value string) bool
}

// Workers starts Web Workers that run this same binary.
type Workers interface {
	Start(received func(io.Reader), died func(reason string)) Worker
	Cores() int
}

// Worker is one Web Worker. A busy one hears nothing, so the only way to stop it is to terminate it.
type Worker interface {
	Post(wire.Message)
	Terminate()
}

// Element is an element whose state a template cannot express. Offsets count bytes of the UTF-8 text.
type Element interface {
	// SetText replaces the content of a text field.
	SetText(text string)
	// Selection returns the selected part of a text field that holds text.
	Selection(text string) (start, end int)
	Select(text string, start, end int)
	Viewport() Viewport
	ScrollTo(left, top float64)
	// SetModal opens or closes a dialog.
	SetModal(open bool)
}

// Viewport is the visible part of an element that scrolls, in CSS pixels.
type Viewport struct {
	Left, Top, Width, Height float64
}
