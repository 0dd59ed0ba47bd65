//go:build js

package host

import (
	"time"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/site/browser"
	"github.com/toruscope/toruscope/wasm/dom"
	"github.com/toruscope/toruscope/wasm/jsx"
)

type files struct {
	renderer *dom.Renderer
	chooser  jsx.Value
	chosen   func([]browser.File)
}

func newFiles(r *dom.Renderer) *files {
	f := &files{renderer: r, chooser: jsx.Document().Call("createElement", "input")}
	for name, value := range map[string]any{"id": "file-chooser", "type": "file", "multiple": true, "hidden": true} {
		f.chooser.Set(name, value)
	}
	f.chooser.On("change", func(jsx.Value) {
		f.read(f.chooser.Get("files"), f.chosen)
		f.chooser.Set("value", "") // so that the same file can be chosen again
	})
	jsx.Document().Get("body").Call("append", f.chooser)
	return f
}

func (f *files) Pick(chosen func([]browser.File)) {
	f.chosen = chosen
	f.chooser.Call("click")
}

func (f *files) OnDrop(dropped func([]browser.File)) {
	f.chosen = dropped
	root := jsx.Document().Get("documentElement")
	listen := func(name string, hovering bool, handle func(transfer jsx.Value)) {
		root.On(name, func(event jsx.Value) {
			if transfer := event.Get("dataTransfer"); transfer.Truthy() && transfer.Get("types").Call("includes", "Files").Truthy() {
				event.Call("preventDefault")
				root.Call("toggleAttribute", "data-dropping", hovering)
				handle(transfer)
			}
		})
	}
	listen("dragover", true, func(jsx.Value) {})
	listen("dragleave", false, func(jsx.Value) {})
	listen("drop", false, func(transfer jsx.Value) { f.read(transfer.Get("files"), dropped) })
}

// read calls done when every file of a FileList has been read.
func (f *files) read(list jsx.Value, done func([]browser.File)) {
	out := make([]browser.File, list.Length())
	left := len(out)
	for i := range out {
		readFile(list.Index(i), func(file browser.File) {
			out[i] = file
			if left--; left == 0 {
				f.renderer.Refresh()
				done(out)
			}
		})
	}
}

func readFile(file jsx.Value, done func(browser.File)) {
	name := file.Get("name").String()
	refuse := func(format string, args ...any) {
		done(browser.File{Name: name, Err: diag.Errorf(diag.Position{File: name}, format, args...)})
	}
	if file.Get("size").Float() > float64(input.MaxSize) {
		refuse("the file is over the limit of %v", input.MaxSize)
		return
	}
	file.Call("arrayBuffer").Then(func(buffer jsx.Value, ok bool) {
		if !ok {
			refuse("cannot be read; if it is a folder, choose the files in it")
			return
		}
		array := jsx.Global().Get("Uint8Array").New(buffer)
		data := make([]byte, array.Length())
		array.CopyTo(data)
		done(browser.File{Name: name, Data: data})
	})
}

func (f *files) Download(name, mime string, data []byte) {
	blob := jsx.Global().Get("Blob").New([]any{jsx.Bytes(data)}, map[string]any{"type": mime})
	address := jsx.Global().Get("URL").Call("createObjectURL", blob)
	link := jsx.Document().Call("createElement", "a")
	link.Set("href", address)
	link.Set("download", name)
	link.Call("click")
	loop{}.After(time.Minute, func() { jsx.Global().Get("URL").Call("revokeObjectURL", address) })
}
