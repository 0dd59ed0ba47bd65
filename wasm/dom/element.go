//go:build js

package dom

import (
	"bytes"
	"slices"
	"strings"

	"github.com/vugu/vugu"

	"github.com/toruscope/toruscope/wasm/jsx"
)

const svgNamespace = "http://www.w3.org/2000/svg"

func (r *Renderer) create(w wanted) *node {
	n := &node{identity: w.identity, from: &vugu.VGNode{Data: w.Data}}
	switch {
	case w.Type == vugu.TextNode:
		n.dom = r.document.Call("createTextNode", w.Data)
	case w.Namespace == "svg":
		n.dom = r.document.Call("createElementNS", svgNamespace, w.Data)
	default:
		n.dom = r.document.Call("createElement", w.Data)
	}
	r.callLater(w.JSCreateHandler, n)
	r.patch(n, w.VGNode)
	return n
}

func (r *Renderer) patch(n *node, v *vugu.VGNode) {
	old := n.from
	n.from = v
	if v.Type == vugu.TextNode {
		if v.Data != old.Data {
			n.dom.Set("data", v.Data)
		}
		return
	}
	patchAttributes(n.dom, old, v)
	r.patchListeners(n, old)
	r.patchContent(n, old)
	// Properties come last: a select takes its value only once it has its options.
	patchProperties(n.dom, old, v)
	r.callLater(v.JSPopulateHandler, n)
}

func (r *Renderer) callLater(h vugu.JSValueHandler, n *node) {
	if h != nil {
		r.afterward = append(r.afterward, func() { h.JSValueHandle(n.dom.Vugu()) })
	}
}

func (r *Renderer) patchContent(n *node, old *vugu.VGNode) {
	html := n.from.InnerHTML
	switch {
	case html == nil:
		if old.InnerHTML != nil {
			n.dom.Call("replaceChildren")
		}
		r.patchChildren(n, r.flattenChildren(nil, n.from))
	case old.InnerHTML != nil && *old.InnerHTML == *html:
	case strings.ContainsAny(*html, "<&"):
		r.patchChildren(n, nil)
		n.dom.Set("innerHTML", *html)
	default:
		r.patchChildren(n, nil)
		n.dom.Set("textContent", *html)
	}
}

func attribute(v *vugu.VGNode, name string) (value string, ok bool) {
	for _, a := range v.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}

func patchAttributes(element jsx.Value, old, v *vugu.VGNode) {
	if slices.Equal(old.Attr, v.Attr) {
		return
	}
	for _, a := range old.Attr {
		if _, kept := attribute(v, a.Key); !kept {
			element.Call("removeAttribute", a.Key)
		}
	}
	for _, a := range v.Attr {
		switch {
		case slices.Contains(old.Attr, a):
		case a.Key == "style": // the policy forbids the attribute, but not the property
			element.Get("style").Set("cssText", a.Val)
		default:
			element.Call("setAttribute", a.Key, a.Val)
		}
	}
}

// patchProperties writes only what the component changed, so that it does not undo what the user is typing.
// A select is checked every time: it holds on to the position of its choice, which new options give another meaning.
func patchProperties(element jsx.Value, old, v *vugu.VGNode) {
	for _, p := range v.Prop {
		same := func(q vugu.VGProperty) bool { return q.Key == p.Key && bytes.Equal(q.JSONVal, p.JSONVal) }
		changed := !slices.ContainsFunc(old.Prop, same)
		if !changed && v.Data != "select" {
			continue
		}
		if value := jsx.Global().Get("JSON").Call("parse", string(p.JSONVal)); changed || !value.Equal(element.Get(p.Key)) {
			element.Set(p.Key, value)
		}
	}
}
