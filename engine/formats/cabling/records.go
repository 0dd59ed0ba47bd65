package cabling

import (
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
)

// recordScanner reads ibnetdiscover's records and ibsim's net files, which are a superset of them.
// Only the next node's heading ends a record: blank lines get lost, and error messages turn up anywhere.
type recordScanner struct {
	*draft
	node     int  // whose record is open, or -1
	nextGUID GUID // from a line such as switchguid=0x...
	rate     Rate // from ibsim's width, speed and extspeed lines
}

func (s *recordScanner) scan(line string) *diag.Diagnostic {
	if line[0] == '[' {
		return s.scanCable(line)
	}
	if key, value, ok := strings.Cut(line, "guid="); ok && (key == "switch" || key == "ca" || key == "hca" || key == "rt") {
		value, _, _ = strings.Cut(value, "(")
		value, _ = word(value)
		s.nextGUID, _ = ParseGUID(value)
		return nil
	}
	if k, ports, rest, ok := cutRecordHead(line); ok {
		return s.scanHeading(k, ports, rest)
	}
	return s.scanKeyword(line)
}

// cutRecordHead takes the node's kind and port count from a line such as `Switch 8 "A"`.
func cutRecordHead(line string) (k kind, ports int, rest string, ok bool) {
	first, rest := word(line)
	k = kindOf(first)
	if k == 0 {
		return 0, 0, "", false
	}
	count, rest := word(rest)
	ports, ok = number(count)
	return k, ports, rest, ok
}

// guidOfID returns the GUID in an id such as S-0002c902002bf1e0, or 0.
func guidOfID(id string) GUID {
	if len(id) != 18 || id[1] != '-' {
		return 0
	}
	guid, _ := ParseGUID(id[2:])
	return guid
}

func (s *recordScanner) scanHeading(k kind, ports int, text string) *diag.Diagnostic {
	id, comment, ok := enclosed(text, '"', '"')
	if !ok || id == "" {
		return s.malformed("the node's id in quotation marks")
	}
	if first, seen := s.index[id]; seen {
		return s.errorf(s.line, "%q already has a record, on line %d", id, s.nodes[first].line).
			Advise("keep one record for each node, and one run of ibnetdiscover in a file")
	}
	_, name, after := aroundQuotes(comment, '"')
	n := node{kind: k, key: id, guid: guidOfID(id), name: name, ports: ports, lid: toLID(valueAfter(after, "lid"))}
	if n.guid == 0 {
		n.guid = s.nextGUID
		if name == "" {
			n.name = id
		}
	}
	s.node, s.nextGUID = len(s.nodes), 0
	return s.addNode(n)
}

// cutPort takes a port from the front of text: [3], then perhaps a chassis's own
// number as [ext 7], then perhaps a port GUID in parentheses.
func cutPort(text string) (port int, guid GUID, rest string, ok bool) {
	inside, rest, _ := enclosed(text, '[', ']')
	if port, ok = number(strings.TrimSpace(inside)); !ok {
		return 0, 0, strings.TrimSpace(text), false
	}
	_, rest, _ = enclosed(rest, '[', ']')
	if inside, after, found := enclosed(rest, '(', ')'); found {
		guid, _ = ParseGUID(inside)
		rest = after
	}
	return port, guid, rest, true
}

func (s *recordScanner) scanCable(line string) *diag.Diagnostic {
	port, guid, rest, ok := cutPort(line)
	if !ok || (s.node < 0 || strings.HasPrefix(rest, "+")) && !strings.Contains(rest, `"`) {
		return nil // a shell's prompt, or its news of a job
	}
	if s.node < 0 {
		return s.errorf(s.line, "this cable belongs to no node: the start of the file is cut off").Advise("%s", s.saveAgain())
	}
	e := end{node: s.node, port: port, guid: guid, farPort: 1}
	if e.farKey, rest, ok = enclosed(rest, '"', '"'); !ok {
		return s.malformed("the far node's id in quotation marks")
	}
	if farPort, _, after, ok := cutPort(rest); ok {
		e.farPort, rest = farPort, after
	} else if s.form != Net || strings.HasPrefix(after, "[") {
		return s.malformed("the far port's number in brackets")
	}
	options, comment, _ := strings.Cut(rest, "#")
	e.readComment(comment)
	for option := range strings.FieldsSeq(options) {
		if len(option) > 1 && option[1] == '=' && strings.ContainsAny(option[:1], "wse") {
			if e.rate, ok = e.rate.withMask(option[0], option[2:]); !ok {
				return s.badMask(option)
			}
		}
	}
	e.rate = e.rate.or(s.rate)
	return s.addEnd(e)
}

// readComment takes the data in `lid 28 lmc 0 "far name" lid 43 4xEDR`, where the port's own address is optional.
func (e *end) readComment(comment string) {
	own, _, far := aroundQuotes(comment, '"')
	if own == "" && strings.Contains(far, "lmc") {
		own = far // old versions print no name
	}
	e.lid, e.lmc = toLID(valueAfter(own, "lid")), min(valueAfter(own, "lmc"), 7)
	e.farLID = toLID(valueAfter(far, "lid"))
	for w := range strings.FieldsSeq(far) {
		if rate, ok := parseRate(w); ok {
			e.rate = rate
			return
		}
	}
}

// scanKeyword reads ibsim's directives. Any other line is a comment, a heading, a prompt or a stray message.
func (s *recordScanner) scanKeyword(line string) *diag.Diagnostic {
	keyword, rest := word(line)
	switch keyword {
	case "width", "speed", "extspeed":
		value, _ := word(rest)
		var ok bool
		if s.rate, ok = s.rate.withMask(keyword[0], value); !ok {
			return s.badMask(line)
		}
	case "include":
		return s.errorf(s.line, "include is not supported in net files").Advise("put the text of %s in place of this line", rest)
	case "do":
		s.warn(s.errorf(s.line, "the ibsim command %q is not run", rest).Advise("if it changes the cabling, edit the records instead"))
	}
	return nil
}

func (s *recordScanner) badMask(text string) *diag.Diagnostic {
	return s.errorf(s.line, "%q is not a width or speed that ibsim knows", text).
		Advise("add up bits: w is 1, 2, 4, 8, 16 for 1x, 4x, 8x, 12x, 2x; s is 1, 2, 4 for SDR to QDR; e is 1, 2, 4, 8, 16 for FDR to XDR")
}
