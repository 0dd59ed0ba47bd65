package cabling

import (
	"slices"
	"strconv"

	"github.com/toruscope/toruscope/engine/diag"
)

// address is how a row of iblinkinfo points to a far port: by GUID with --line, else by LID,
// and by description alone while no subnet manager has given out LIDs.
type address struct {
	guid GUID
	lid  LID
	name string
}

func (p linkPort) address() address {
	switch {
	case p.guid != 0:
		return address{guid: p.guid}
	case p.lid != 0:
		return address{lid: p.lid}
	}
	return address{name: p.name}
}

const ambiguous = -1 // in place of a node, for an address that several share

// addCables turns the rows into ends of cables.
func (s *linkScanner) addCables() *diag.Diagnostic {
	last := s.line
	nodeAt := make(map[address]int, 2*len(s.nodes))
	for _, row := range s.rows {
		n := &s.nodes[row.node]
		for _, a := range [...]address{{guid: row.near.guid}, linkPort{lid: row.near.lid, name: n.name}.address()} {
			if other, taken := nodeAt[a]; taken && other != row.node {
				nodeAt[a] = ambiguous
			} else {
				nodeAt[a] = row.node
			}
		}
	}
	onlySwitches := !slices.ContainsFunc(s.nodes, func(n node) bool { return n.kind != switchNode })
	if s.switches == 0 && slices.ContainsFunc(s.rows, func(row linkRow) bool { _, known := nodeAt[row.far.address()]; return !known }) {
		return s.errorf(s.rows[0].line, "the file lists only adapters, and none of their switches").Advise("%s", s.saveAgain())
	}
	unlisted := map[address]bool{}
	for _, row := range s.rows {
		if row.far.port == 0 {
			continue
		}
		s.line = row.line
		e := end{node: row.node, port: row.near.port, guid: row.near.guid, lid: row.near.lid, rate: row.rate, farPort: row.far.port, farLID: row.far.lid}
		var err *diag.Diagnostic
		switch far, known := nodeAt[row.far.address()]; {
		case known && far == ambiguous:
			err = s.errorf(s.line, "this cable leads to %q with LID %d, which several nodes fit", row.far.name, row.far.lid).
				Advise("use iblinkinfo --line, which gives their GUIDs")
		case known:
			e.farKey = s.nodes[far].key
		case onlySwitches && row.far.mayBeAdapter(unlisted):
			e.farKey, err = s.addAdapter(row)
		default:
			e.farKey = row.far.name // join reports it
		}
		if err == nil {
			err = s.addEnd(e)
		}
		if err != nil {
			return err
		}
	}
	s.line = last
	return nil
}

// mayBeAdapter tells the adapters that --switches-only leaves out from a switch that the file has lost,
// which has a high port number or several cables.
func (p linkPort) mayBeAdapter(seen map[address]bool) bool {
	const mostPorts = 4
	again := seen[p.address()] && (p.guid != 0 || p.lid != 0)
	seen[p.address()] = true
	return p.port <= mostPorts && !again
}

// addAdapter adds the far end of a row, as an adapter with that one port.
func (s *linkScanner) addAdapter(row linkRow) (key string, err *diag.Diagnostic) {
	far, near := row.far, s.nodes[row.node].key
	if key = "lid-" + strconv.Itoa(int(far.lid)); far.guid != 0 {
		key = far.guid.String()
	} else if far.lid == 0 {
		key = near + "-" + strconv.Itoa(row.near.port)
	}
	if err := s.addNode(node{kind: adapterNode, key: key, guid: far.guid, name: far.name, lid: far.lid, ports: far.port}); err != nil {
		return "", err
	}
	return key, s.addEnd(end{node: len(s.nodes) - 1, port: far.port, guid: far.guid, lid: far.lid, rate: row.rate, farKey: near, farPort: row.near.port})
}
