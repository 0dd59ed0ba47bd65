package cabling

import (
	"math"
	"strconv"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
)

// linkScanner reads the output of iblinkinfo, which has a row for each port. By default the rows
// stand under their node's heading, and with --line each row names its node:
//
//	Switch: 0x0002c902002e4520 leaf:
//	      3    1[  ] ==( 4X  25.78125 Gbps Active/  LinkUp)==>    6    2[  ] "node2 HCA-1" ( )
//	0x0002c902002e4520 "  leaf"  3    1[  ] ==( 4X  25.78125 Gbps Active/  LinkUp)==>  0x0002c90300a16df1  6    2[  ] "node2 HCA-1" ( )
//
// A row may lead to a node that comes later, so the cables are added once all rows are read.
type linkScanner struct {
	*draft
	heading node // the last one; its kind is 0 before the first
	rows    []linkRow
}

// linkPort is one side of a row.
type linkPort struct {
	guid GUID // of an adapter's port, or of a switch
	name string
	lid  LID
	port int
}

type linkRow struct {
	near, far linkPort // far.port is 0 if the port has no cable
	rate      Rate
	node      int
	line      int
}

const stateStart, stateEnd = "==(", "==>"

func isLinkRow(line string) bool {
	return strings.Contains(line, stateStart) && strings.Contains(line, stateEnd)
}

func (s *linkScanner) scan(line string) *diag.Diagnostic {
	if strings.Contains(line, stateStart) {
		return s.scanRow(line)
	}
	first, rest := word(line)
	k := kindOf(strings.TrimSuffix(first, ":"))
	name, isHeading := strings.CutSuffix(rest, ":")
	if k == 0 || !isHeading && !strings.HasSuffix(first, ":") {
		return nil // a prompt or a stray message
	}
	s.heading = node{kind: k, line: s.line}
	if k == switchNode {
		id, after := word(name)
		if s.heading.guid, _ = ParseGUID(id); s.heading.guid == 0 {
			return s.malformed("the switch's GUID")
		}
		name = after
	}
	s.heading.name = strings.Trim(name, ` "`)
	return nil
}

func (s *linkScanner) scanRow(line string) *diag.Diagnostic {
	if line[0] == '<' {
		return s.errorf(s.line, "this is the output of iblinkinfo --diff, which lists only what has changed").Advise("%s", s.saveAgain())
	}
	nearText, rest, _ := strings.Cut(line, stateStart)
	state, farText, complete := strings.Cut(rest, stateEnd)
	row := linkRow{rate: linkRate(state), line: s.line}
	var ok, named bool
	if row.near, named, ok = cutLinkPort(nearText); !ok || !complete {
		return s.malformed("the port's LID, number or state")
	}
	switch row.far, _, ok = cutLinkPort(farText); {
	case ok, strings.Contains(state, "Down/"):
	case strings.Contains(farText, `""`), strings.Contains(farText, "not available"):
		s.warn(s.errorf(s.line, "port %d is up, but its far end did not answer, so its cable is left out", row.near.port))
	default:
		return s.malformed("the far port's LID and number")
	}
	owner := s.heading
	switch {
	case named: // which kind it is shows only in how many rows it has
		owner = node{kind: adapterNode, guid: row.near.guid, name: row.near.name, line: s.line}
	case owner.kind == 0 || (owner.kind == switchNode) != (row.near.guid == 0):
		return s.errorf(s.line, "this port belongs to no node: its heading is lost").Advise("%s", s.saveAgain())
	case owner.guid == 0: // an adapter's own GUID is not printed, so its first port's stands for it
		s.heading.guid, owner.guid = row.near.guid, row.near.guid
	}
	var err *diag.Diagnostic
	row.node, err = s.nodeOfRow(owner, row.near, named)
	s.rows = append(s.rows, row)
	return err
}

// nodeOfRow finds or adds the node that a port is on. A switch has one GUID for all its ports, and an adapter one for each.
func (s *linkScanner) nodeOfRow(owner node, p linkPort, named bool) (int, *diag.Diagnostic) {
	owner.key, owner.lid, owner.ports = owner.guid.String(), p.lid, p.port
	i, seen := s.index[owner.key]
	if !seen {
		return len(s.nodes), s.addNode(owner)
	}
	n := &s.nodes[i]
	n.ports = max(n.ports, p.port)
	if named && n.kind != switchNode {
		n.kind = switchNode
		if err := s.countSwitch(); err != nil {
			return i, err
		}
	}
	return i, s.checkPortCount(n)
}

// cutLinkPort reads `GUID LID PORT[EXT]`, where the GUID is optional, and a description in quotes may stand before or after the numbers.
func cutLinkPort(text string) (p linkPort, named, ok bool) {
	if before, name, after := aroundQuotes(text, '"'); before != "" {
		text, p.name, named = before+" "+after, strings.TrimSpace(name), true
	}
	text, _, bracket := strings.Cut(text, "[")
	fields := strings.Fields(text)
	if len(fields) == 3 {
		p.guid, _ = ParseGUID(fields[0])
		fields = fields[1:]
	}
	if !bracket || len(fields) != 2 {
		return linkPort{}, false, false
	}
	lid, lidOK := number(fields[0])
	port, portOK := number(fields[1])
	if !lidOK || !portOK || port == 0 {
		return linkPort{}, false, false
	}
	p.lid, p.port = toLID(lid), port
	return p, named && p.guid != 0, true
}

// linkRate reads a state such as "4X 25.78125 Gbps Active/ LinkUp)", whose speed is a lane's rate of signalling.
func linkRate(state string) Rate {
	width, rest, _ := strings.Cut(strings.ToUpper(state), "X")
	rate, _ := parseRate(strings.TrimSpace(width) + "x")
	digits, _, _ := strings.Cut(rest, "GBPS")
	gbps, _ := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	for s := XDR; s >= SDR; s-- {
		if math.Abs(gbps/speeds[s].signalling-1) < 0.07 { // some releases round it
			rate.Speed = s
		}
	}
	if strings.Contains(rest, "FDR10") { // printed with QDR's rate
		rate.Speed = FDR10
	}
	return rate
}
