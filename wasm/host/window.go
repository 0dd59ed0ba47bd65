//go:build js

package host

import (
	"strings"

	"github.com/toruscope/toruscope/wasm/dom"
	"github.com/toruscope/toruscope/wasm/jsx"
)

type window struct {
	renderer   *dom.Renderer
	root       jsx.Value
	darkScheme jsx.Value
}

func newWindow(r *dom.Renderer) *window {
	w := &window{r, jsx.Document().Get("documentElement"), jsx.Global().Call("matchMedia", "(prefers-color-scheme: dark)")}
	w.darkScheme.On("change", func(jsx.Value) { r.Refresh() })
	return w
}

func (w *window) Address() (base, fragment string) {
	base, fragment, found := strings.Cut(jsx.Global().Get("location").Get("href").String(), "#")
	if found && fragment == "" {
		fragment = "#"
	}
	return base, fragment
}

func (w *window) Reloaded() bool {
	loads := jsx.Global().Get("performance").Call("getEntriesByType", "navigation")
	return loads.Length() > 0 && loads.Index(0).Get("type").String() == "reload"
}

func (w *window) SetFragment(fragment string) {
	address, _ := w.Address()
	if fragment != "" {
		address += "#" + fragment
	}
	// Browsers may refuse, in a sandbox or when called often. The address is then a little behind.
	_, _ = jsx.Global().Get("history").Try("replaceState", nil, "", address)
}

func (w *window) PublicBase() string { return w.root.Get("dataset").Get("publicBase").String() }

func (w *window) Framed() bool { return !jsx.Global().Get("parent").Equal(jsx.Global()) }

func (w *window) PrefersDark() bool { return w.darkScheme.Get("matches").Truthy() }

func (w *window) SetDark(dark bool) {
	theme := "light"
	if dark {
		theme = "dark"
	}
	w.root.Get("dataset").Set("theme", theme)
}

func (w *window) Copy(text string, done func(ok bool)) {
	promise, err := jsx.Global().Get("navigator").Get("clipboard").Try("writeText", text)
	if err != nil {
		done(false)
		return
	}
	promise.Then(func(_ jsx.Value, ok bool) { done(ok) })
}

func (w *window) Focus(id string) { w.callLater(id, "focus") }

func (w *window) SelectAll(id string) {
	w.Focus(id)
	w.callLater(id, "select")
}

func (w *window) Reveal(id string) {
	w.callLater(id, "scrollIntoView", map[string]any{"block": "nearest", "inline": "nearest"})
}

func (w *window) callLater(id, method string, args ...any) {
	w.renderer.AfterRender(func() {
		if e := jsx.Document().Call("getElementById", id); e.Truthy() {
			e.Call(method, args...)
		}
	})
}
