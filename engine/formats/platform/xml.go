package platform

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
)

// maxDepth is the limit on the nesting of elements.
const maxDepth = 100

// element is a start tag, with its names in lower case. A platform says everything in attributes.
type element struct {
	at           diag.Position
	name, parent string
	attributes   map[string]string
}

// scan calls visit for each element of a document.
func scan(name, text string, visit func(element)) error {
	decoder := xml.NewDecoder(strings.NewReader(text))
	// Package input has made the text UTF-8 already, whatever encoding it declares.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	open := []string{""} // the document, and the elements not yet closed
	for {
		at := diag.Position{File: name}
		at.Line, at.Column = decoder.InputPos()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return damaged(at, err)
		}
		switch tag := token.(type) {
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.StartElement:
			e := element{at, strings.ToLower(tag.Name.Local), open[len(open)-1], map[string]string{}}
			for _, a := range tag.Attr {
				key := strings.ToLower(a.Name.Local)
				if _, twice := e.attributes[key]; twice {
					return diag.Errorf(at, "<%s> has %s twice", e.name, key).Advise("each attribute may be given once")
				}
				e.attributes[key] = a.Value
			}
			if len(open) > maxDepth {
				return diag.Errorf(at, "elements are nested deeper than the limit of %d", maxDepth)
			}
			open = append(open, e.name)
			visit(e)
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
