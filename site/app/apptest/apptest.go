// Package apptest is a browser for native tests: its clock is turned by hand, and its workers run inline.
package apptest

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"time"

	"github.com/vugu/vugu"
	"github.com/vugu/vugu/staticrender"

	"github.com/toruscope/toruscope/site/browser"
	"github.com/toruscope/toruscope/site/job"
	"github.com/toruscope/toruscope/site/wire"
)

// Browser implements package browser, and records what the page did to it.
type Browser struct {
	Base, Fragment string
	ByReload       bool
	InFrame        bool
	Local, Session Storage
	Quota          int // the most bytes that each of those holds, unless it is 0
	Clipboard      string
	Downloads      map[string][]byte
	Chosen         []browser.File // what the user will pick
	Workers        []*Worker      // all that were ever started
	Refreshes      int            // how often a render was asked for

	now    time.Duration
	timers []*timer
}

type timer struct {
	due time.Duration
	f   func()
}

// New returns a browser with nothing stored.
func New() *Browser {
	return &Browser{Base: "http://127.0.0.1:8080/", Local: Storage{}, Session: Storage{}, Downloads: map[string][]byte{}}
}

// Host returns what app.New takes.
func (b *Browser) Host() browser.Host {
	return browser.Host{
		Loop: loop{b}, Window: window{b}, Files: files{b}, Workers: workers{b},
		Local: storage{b.Local, b.Quota}, Session: storage{b.Session, b.Quota},
	}
}

// Settle runs every job, and every timer that is due within a second.
func (b *Browser) Settle() {
	for end := b.now + time.Second; b.now < end; b.Advance(100 * time.Millisecond) {
		for slices.ContainsFunc(b.Workers, (*Worker).work) {
			b.Advance(0)
		}
	}
}

// Advance moves the clock and fires timers, while the workers make no headway.
func (b *Browser) Advance(d time.Duration) {
	b.now += d
	for len(b.timers) > 0 && b.timers[0].due <= b.now {
		t := b.timers[0]
		b.timers = b.timers[1:]
		t.f()
	}
}

// Render returns the HTML of a component.
func Render(component vugu.Builder) (string, error) {
	env, err := vugu.NewBuildEnv()
	if err != nil {
		return "", err
	}
	var html bytes.Buffer
	err = staticrender.New(&html).Render(env.RunBuild(component))
	return html.String(), err
}

type loop struct{ *Browser }

func (b loop) Refresh() { b.Refreshes++ }

func (b loop) After(d time.Duration, f func()) (stop func()) {
	t := &timer{b.now + d, f}
	b.timers = append(b.timers, t)
	slices.SortStableFunc(b.timers, func(x, y *timer) int { return cmp.Compare(x.due, y.due) })
	return func() { b.timers = slices.DeleteFunc(b.timers, func(other *timer) bool { return other == t }) }
}

type window struct{ *Browser }

func (b window) Address() (base, fragment string) { return b.Base, b.Fragment }
func (b window) SetFragment(fragment string)      { b.Fragment = fragment }
func (b window) Reloaded() bool                   { return b.ByReload }
func (b window) Framed() bool                     { return b.InFrame }
func (window) PublicBase() string                 { return "" }
func (window) PrefersDark() bool                  { return false }
func (window) SetDark(bool)                       {}
func (window) Focus(string)                       {}
func (window) SelectAll(string)                   {}
func (window) Reveal(string)                      {}

func (b window) Copy(text string, done func(bool)) {
	b.Clipboard = text
	done(true)
}

type files struct{ *Browser }

func (b files) Pick(chosen func([]browser.File))     { chosen(b.Chosen) }
func (files) OnDrop(func([]browser.File))            {}
func (b files) Download(name, _ string, data []byte) { b.Downloads[name] = data }

// Storage is what a browser has stored. A nil one refuses everything.
type Storage map[string]string

type storage struct {
	values Storage
	quota  int
}

func (s storage) Get(key string) string { return s.values[key] }

func (s storage) Set(key, value string) bool {
	size := len(value) - len(s.values[key])
	for _, stored := range s.values {
		size += len(stored)
	}
	switch {
	case s.values == nil:
		return false
	case value == "":
		delete(s.values, key)
	case s.quota > 0 && size > s.quota:
		return false
	default:
		s.values[key] = value
	}
	return true
}

type workers struct{ *Browser }

func (workers) Cores() int { return 2 }

func (b workers) Start(received func(io.Reader), died func(string)) browser.Worker {
	w := &Worker{Die: died, received: received}
	b.Workers = append(b.Workers, w)
	return w
}

// Worker is a browser.Worker that holds its job until Settle.
type Worker struct {
	Die        func(reason string)
	Terminated bool

	request  wire.Message
	received func(io.Reader)
}

// Post implements browser.Worker.
func (w *Worker) Post(m wire.Message) { w.request = m }

// Terminate implements browser.Worker.
func (w *Worker) Terminate() { w.Terminated, w.request = true, nil }

func (w *Worker) work() bool {
	request := w.request
	if request == nil {
		return false
	}
	w.request = nil
	job.Serve(request.Reader(), func(m wire.Message) { w.received(m.Reader()) })
	return true
}
