package cabling

import (
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
)

// portFields is how `ibnetdiscover --ports` names a port, at either end of a cable.
type portFields struct {
	kind kind
	lid  LID
	port int
	guid GUID
}

// cutPortFields takes a port such as `SW 1 4 0x0002c90200a16df0` from the front of text.
func cutPortFields(text string) (p portFields, rest string, ok bool) {
	first, rest := word(text)
	p.kind = kindOf(first)
	if p.kind == 0 {
		return p, "", false
	}
	lidText, rest := word(rest)
	portText, rest := word(rest)
	guidText, rest := word(rest)
	lid, lidOK := number(lidText)
	port, portOK := number(portText)
	guid, guidOK := ParseGUID(guidText)
	p.lid, p.port, p.guid = toLID(lid), port, guid
	return p, rest, lidOK && portOK && guidOK && len(guidText) == len("0x")+16
}

// scanPortRow reads one line of the --ports form:
//
//	SW 1 4 0x0002c90200a16df0 4x EDR - SW 4 8 0x0002c902002e4520 ( 'near' - 'far' )
//	SW 1 8 0x0002c90200a16df0 4x SDR 'a port with no cable'
func (d *draft) scanPortRow(line string) *diag.Diagnostic {
	near, rest, ok := cutPortFields(line)
	if !ok {
		if _, _, _, begun := cutRecordHead(line); begun {
			return d.malformed("the port's number and GUID")
		}
		return nil // progress, a prompt or a stray message
	}
	fields, names, _ := aroundQuotes(rest, '\'')
	if fields == "" {
		return d.malformed("the description in quotation marks")
	}
	rateText, farText, cabled := strings.Cut(fields, "-")
	if cabled {
		names = nearName(names)
	}
	n, err := d.nodeOfPort(near, names)
	if err != nil || !cabled {
		return err
	}
	far, _, ok := cutPortFields(farText)
	if !ok {
		return d.malformed("the far port's kind, LID, number and GUID")
	}
	width, speed := word(rateText)
	rate, _ := parseRate(width + speed)
	return d.addEnd(end{
		node: n, port: near.port, guid: near.guid, lid: near.lid, rate: rate,
		farKey: far.guid.String(), farPort: far.port, farLID: far.lid,
	})
}

// nearName returns the first description in `near' - 'far`.
func nearName(names string) string {
	for i := range len(names) {
		if names[i] != '\'' {
			continue
		}
		if dash, rest := word(names[i+1:]); dash == "-" && strings.HasPrefix(rest, "'") {
			return names[:i]
		}
	}
	return names
}

// nodeOfPort finds or adds the node that p is on. The form gives no port counts, so they grow to fit.
func (d *draft) nodeOfPort(p portFields, name string) (int, *diag.Diagnostic) {
	key := p.guid.String()
	i, seen := d.index[key]
	if !seen {
		return len(d.nodes), d.addNode(node{kind: p.kind, key: key, guid: p.guid, name: name, lid: p.lid, ports: p.port})
	}
	n := &d.nodes[i]
	if n.kind != p.kind {
		return 0, d.errorf(d.line, "%s is another kind of node on line %d", n.label(), n.line).Advise("%s", d.saveAgain())
	}
	n.ports = max(n.ports, p.port)
	return i, d.checkPortCount(n)
}
