package cabling

import (
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
)

type kind uint8

const (
	switchNode kind = iota + 1
	adapterNode
	routerNode
)

// kindOf knows the words of every form, and returns 0 for any other.
func kindOf(word string) kind {
	switch {
	case strings.EqualFold(word, "Switch"), strings.EqualFold(word, "SW"):
		return switchNode
	case strings.EqualFold(word, "Ca"), strings.EqualFold(word, "Hca"):
		return adapterNode
	case strings.EqualFold(word, "Rt"), strings.EqualFold(word, "Router"):
		return routerNode
	}
	return 0
}

// draft is what a file says, before it is checked.
type draft struct {
	file     string
	form     Form
	line     int // being scanned; afterwards the last
	nodes    []node
	index    map[string]int // of nodes, by key
	switches int
	ends     []end
	warnings []*diag.Diagnostic
}

type node struct {
	kind  kind
	key   string // by which cables refer to it
	guid  GUID
	name  string
	lid   LID
	ports int
	line  int
	ends  []int32 // indexes into draft.ends
}

// end is one line's account of a cable.
type end struct {
	node, port int
	guid       GUID
	lid        LID
	lmc        int
	rate       Rate
	line       int

	farKey  string
	farPort int
	farLID  LID
	joined  bool
	far     int // the index of the other end, once joined
}

// newDraft makes room for what text is likely to hold. Growing as it comes is slow.
func newDraft(file, text string) *draft {
	ends := min(strings.Count(text, `"[`)+strings.Count(text, "' - '")+strings.Count(text, stateEnd), MaxNodes*2)
	return &draft{
		file: file, form: formOf(text),
		nodes: make([]node, 0, ends/3), index: make(map[string]int, ends/3), ends: make([]end, 0, ends),
	}
}

func (n *node) id() string {
	if n.guid == 0 {
		return n.key
	}
	return n.guid.String()
}

func (n *node) label() string { return label(n.name, n.id()) }

func (d *draft) addNode(n node) *diag.Diagnostic {
	if n.kind == switchNode {
		if err := d.countSwitch(); err != nil {
			return err
		}
	}
	if len(d.nodes) == MaxNodes {
		return d.errorf(d.line, "the fabric is over the limit of %d switches and adapters", MaxNodes)
	}
	n.line = d.line
	d.index[n.key] = len(d.nodes)
	d.nodes = append(d.nodes, n)
	return d.checkPortCount(&n)
}

func (d *draft) countSwitch() *diag.Diagnostic {
	if d.switches++; d.switches > MaxSwitches {
		return d.errorf(d.line, "the fabric is over the limit of %d switches", MaxSwitches)
	}
	return nil
}

func (d *draft) checkPortCount(n *node) *diag.Diagnostic {
	if n.ports > MaxPorts {
		return d.errorf(d.line, "%s has %d ports, over the limit of %d", n.label(), n.ports, MaxPorts)
	}
	return nil
}

func (d *draft) addEnd(e end) *diag.Diagnostic {
	n := &d.nodes[e.node]
	if e.port < 1 || e.port > n.ports {
		return d.errorf(d.line, "%s has no port %d", n.label(), e.port).Advise("line %d gives it ports 1 to %d", n.line, n.ports)
	}
	if i, taken := d.endAt(e.node, e.port); taken {
		return d.errorf(d.line, "port %d of %s already has a cable, on line %d", e.port, n.label(), d.ends[i].line).
			Advise("list each port once, under the heading of its own node")
	}
	e.line = d.line
	n.ends = append(n.ends, int32(len(d.ends)))
	d.ends = append(d.ends, e)
	return nil
}

func (d *draft) endAt(node, port int) (int, bool) {
	for _, i := range d.nodes[node].ends {
		if d.ends[i].port == port {
			return int(i), true
		}
	}
	return 0, false
}

// join pairs every end of a cable with its other end, and fails where the two disagree.
// Since the tools list each cable twice, this also catches a file that is cut off.
func (d *draft) join() *diag.Diagnostic {
	last := d.line
	for i := range len(d.ends) {
		d.line = d.ends[i].line
		if err := d.joinEnd(i, last); err != nil {
			return err
		}
	}
	switch {
	case len(d.nodes) == 0:
		return d.errorf(max(last, 1), "the file holds no cabling").Advise("give the output of ibnetdiscover or iblinkinfo, or an ibsim net file")
	case d.switches == 0:
		return d.errorf(d.nodes[0].line, "the fabric has no switch").Advise("adapters that are cabled back to back cannot be analysed")
	case len(d.ends) == 0:
		return d.errorf(last, "the file ends before its first cable: it may be cut off").Advise("%s", d.saveAgain())
	}
	return d.checkIDs()
}

func (d *draft) joinEnd(i, lastLine int) *diag.Diagnostic {
	e := d.ends[i]
	if e.joined {
		return nil
	}
	farNode, known := d.index[e.farKey]
	if !known {
		return d.errorf(e.line, "this cable leads to %q, which the file never describes: it may be cut off at line %d", e.farKey, lastLine).
			Advise("add that node, or %s", d.saveAgain())
	}
	j, listed := d.endAt(farNode, e.farPort)
	if !listed {
		if d.form != Net {
			return d.errorf(e.line, "this cable leads to port %d of %s, which lists no cable there (line %d): the file is cut off or has lost a line",
				e.farPort, d.nodes[farNode].label(), d.nodes[farNode].line).Advise("%s", d.saveAgain())
		}
		j = len(d.ends) // by hand, people list a cable once
		if err := d.addEnd(end{node: farNode, port: e.farPort, farKey: d.nodes[e.node].key, farPort: e.port}); err != nil {
			return err
		}
	}
	switch far := &d.ends[j]; {
	case i == j:
		return d.errorf(e.line, "this cable leads back to its own port").Advise("correct or remove the line")
	case far.farKey != d.nodes[e.node].key || far.farPort != e.port:
		return d.errorf(e.line, "this cable leads to port %d of %s, but line %d says that port leads to port %d of %q",
			e.farPort, d.nodes[farNode].label(), far.line, far.farPort, far.farKey).Advise("correct one of the two lines")
	}
	d.ends[i].far, d.ends[j].far, d.ends[j].joined = j, i, true
	return nil
}

// checkIDs refuses two switches with one GUID, which a net file can give them under different names.
func (d *draft) checkIDs() *diag.Diagnostic {
	lineOf := make(map[string]int, d.switches)
	for i := range d.nodes {
		n := &d.nodes[i]
		if n.kind != switchNode {
			continue
		}
		id := n.id()
		if line, seen := lineOf[id]; seen {
			return d.errorf(n.line, "the switch on line %d has the GUID %s too", line, id).Advise("give each switch its own")
		}
		lineOf[id] = n.line
	}
	return nil
}
