package platform

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/units"
)

// maxDepth is the limit on the nesting of elements.
const maxDepth = 100

// element is a tag, with its names in lower case. A platform says everything in attributes.
type element struct {
	at           diag.Position
	name, parent string
	attributes   map[string]string
	children     []*element
}

// walk visits e and all that it holds.
func (e *element) walk(visit func(*element)) {
	if e.name != "" {
		visit(e)
	}
	for _, child := range e.children {
		child.walk(visit)
	}
}

// parse returns a document, as an element with no name.
func parse(name, text string) (*element, error) {
	root := &element{at: diag.Position{File: name}}
	if units.Bytes(len(text)) > MaxSize {
		return nil, diag.Errorf(root.at, "the platform file is larger than the limit of %v", MaxSize)
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	// Package input has made the text UTF-8 already, whatever encoding it declares.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	open := []*element{root} // the document, and the elements not yet closed
	for {
		at := diag.Position{File: name}
		at.Line, at.Column = decoder.InputPos()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, damaged(at, err)
		}
		switch tag := token.(type) {
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.StartElement:
			parent := open[len(open)-1]
			e := &element{at: at, name: strings.ToLower(tag.Name.Local), parent: parent.name, attributes: map[string]string{}}
			for _, a := range tag.Attr {
				key := strings.ToLower(a.Name.Local)
				if _, twice := e.attributes[key]; twice {
					return nil, diag.Errorf(at, "<%s> has %s twice", e.name, key).Advise("each attribute may be given once")
				}
				e.attributes[key] = a.Value
			}
			if len(open) > maxDepth {
				return nil, diag.Errorf(at, "elements are nested deeper than the limit of %d", maxDepth)
			}
			open, parent.children = append(open, e), append(parent.children, e)
		}
	}
}

// damaged words the decoder's error for a tag that starts at the given place.
func damaged(at diag.Position, err error) error {
	cause := strings.TrimPrefix(err.Error(), "xml: ")
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		if cause = syntax.Msg; syntax.Line != at.Line {
			at.Line, at.Column = syntax.Line, 1
		}
	}
	return diag.Errorf(at, "the XML is damaged or cut off: %s", cause).Advise(`check that attributes are written as name="value", and that tags pair up`)
}
