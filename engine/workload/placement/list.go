package placement

import (
	"slices"
	"strconv"
	"strings"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// listed reads a list of node numbers, ranges and host names, such as "[0-7, 12, gpu3]".
func (p *Placer) listed(list, key string) ([]topology.Node, error) {
	var nodes []topology.Node
	var byName map[string]topology.Node
	for word := range strings.FieldsFuncSeq(list, func(c rune) bool { return strings.ContainsRune("[], \t\n\"", c) }) {
		first, last, isRange := parseRange(word)
		if number, isID := strings.CutPrefix(word, "nid"); isID && p.machine.Labels == nil { // SST/macro's name for a node
			first, last, isRange = parseRange(number)
		}
		if !isRange {
			if byName == nil {
				byName = p.hostNames()
			}
			n, known := byName[strings.ToLower(word)]
			if !known {
				return nil, diag.KeyErrorf(key, "no node is called %.60q", word).Advise("write numbers, ranges such as 0-7, or host names")
			}
			first, last = int(n), int(n)
		}
		if last >= len(p.taken) {
			return nil, diag.KeyErrorf(key, "there is no node %d", last).Advise("nodes run from 0 to %d", len(p.taken)-1)
		}
		if len(nodes)+last-first >= config.MaxRanks {
			return nil, diag.KeyErrorf(key, "the list is longer than the limit of %d ranks", config.MaxRanks)
		}
		for n := first; n <= last; n++ {
			nodes = append(nodes, topology.Node(n))
		}
	}
	return nodes, nil
}

// named reads a file of host names. Unless it has an entry for each rank, a host counts once however often it is named.
func (p *Placer) named(r Request) ([]topology.Node, error) {
	var list strings.Builder
	for line := range strings.Lines(r.File) {
		names, _, _ := strings.Cut(line, "#")
		list.WriteString(names + "\n")
	}
	nodes, err := p.listed(list.String(), r.key(r.FileKey()))
	if !r.OneRankPerEntry() {
		slices.Sort(nodes)
		nodes = slices.Compact(nodes)
	}
	return nodes, err
}

func parseRange(word string) (first, last int, ok bool) {
	from, to, isRange := strings.Cut(word, "-")
	if !isRange {
		to = from
	}
	first, err1 := strconv.Atoi(from)
	last, err2 := strconv.Atoi(to)
	return first, last, err1 == nil && err2 == nil && first <= last
}

// hostNames maps each host to its first port. An adapter describes itself as "host device".
func (p *Placer) hostNames() map[string]topology.Node {
	names := map[string]topology.Node{}
	if labels := p.machine.Labels; labels != nil {
		for n := len(labels.NodeNames) - 1; n >= 0; n-- {
			host, _, _ := strings.Cut(labels.NodeNames[n], " ")
			names[strings.ToLower(host)] = topology.Node(n)
		}
	}
	return names
}

// filed reads SST/macro's two kinds of file. Both start with the number of nodes. Node numbers
// follow in one; in the other, the number of coordinates and then each node's coordinates.
func (p *Placer) filed(r Request) ([]topology.Node, error) {
	numbers, lines, err := readNumbers(r.FileName, r.File)
	if err != nil {
		return nil, err
	}
	failf := func(i int, format string, args ...any) *diag.Diagnostic {
		return diag.Errorf(diag.Position{File: r.FileName, Line: lines[i], Column: 1}, format, args...)
	}
	header, width, nodeAt := 1, 1, func(at []int) (topology.Node, bool) { return topology.Node(at[0]), at[0] < len(p.taken) }
	if r.Allocation == config.AllocateCoordinate && len(numbers) > 1 {
		g, err := p.grid(r.key("coordinate_file"))
		if err != nil {
			return nil, err
		}
		header, width, nodeAt = 2, numbers[1], func(at []int) (topology.Node, bool) { return p.nodeAt(g, at) }
		if width != len(g.Shape) && width != len(g.Shape)+1 {
			return nil, failf(1, "the file has %d coordinates for a machine of %d dimensions", width, len(g.Shape))
		}
	}
	// A file of coordinates may go on past its count, as SST/macro's own does. In a file of numbers, that suggests a lost count.
	if len(numbers)-header < numbers[0]*width || (len(numbers)-header)%width != 0 || width == 1 && len(numbers)-header != numbers[0] {
		return nil, failf(0, "the first number promises %d nodes, and %d follow", numbers[0], (len(numbers)-header)/width).
			Advise("start the file with the number of nodes")
	}
	var nodes []topology.Node
	for i := header; i < header+numbers[0]*width; i += width {
		n, ok := nodeAt(numbers[i : i+width])
		if !ok {
			return nil, failf(i, "the machine has no node at %v", numbers[i:i+width])
		}
		nodes = append(nodes, n)
	}
	return nodes, nil
}

// nodeAt finds a node by its switch's coordinates and, optionally, its place on that switch.
func (p *Placer) nodeAt(g *topology.Grid, at []int) (topology.Node, bool) {
	for d, k := range g.Shape {
		if at[d] >= k {
			return 0, false
		}
	}
	n, end := p.machine.NodesOf(g.At(at))
	if len(at) > len(g.Shape) {
		n += topology.Node(at[len(g.Shape)])
	}
	return n, n < end
}

// readNumbers returns at least one number, and the line of each.
func readNumbers(file, text string) (numbers, lines []int, err error) {
	at := diag.Position{File: file, Column: 1}
	for line := range strings.Lines(text) {
		at.Line++
		line, _, _ = strings.Cut(line, "#")
		for word := range strings.FieldsFuncSeq(line, func(c rune) bool { return strings.ContainsRune(",; \t\n", c) }) {
			n, err := strconv.ParseUint(word, 10, 30)
			if err != nil {
				return nil, nil, diag.Errorf(at, "expected a whole number, found %.40q", word)
			}
			numbers = append(numbers, int(n))
			lines = append(lines, at.Line)
		}
	}
	if numbers == nil {
		return nil, nil, diag.Errorf(at, "the file lists no nodes")
	}
	return numbers, lines, nil
}
