package titrace

import (
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

const allRanks = "a trace has no communicators, so all ranks must make the same collective calls in the same order"

// part is one rank's view of a collective call.
type part struct {
	Call
	block units.Bytes   // its entry of Call.Blocks
	row   []units.Bytes // its row of Call.Matrix, in elements
	flops float64       // computed after the call
}

func (p *parser) collective(r program.Rank, l *line, name string) {
	nameField := *l
	mine := p.readPart(r, l, name)
	if l.err != nil {
		return
	}
	index := p.calls[r]
	p.calls[r]++
	if int(index) == len(p.trace.Calls) {
		p.trace.Calls = append(p.trace.Calls, mine.Call)
	}
	c := &p.trace.Calls[index]
	// A root that works in place gives a count of 0.
	if c.Name != mine.Name || c.Root != mine.Root || c.Size != mine.Size && c.Size != 0 && mine.Size != 0 {
		l.err = nameField.errorf("this does not match the %s of %v with root %d at %s:%d", c.Name, c.Size, c.Root, c.File, c.Line).Advise(allRanks)
		return
	}
	c.join(r, len(p.calls), mine)
	p.add(r, l, Action{Kind: Collective, Index: index})
	if mine.flops > 0 {
		p.add(r, l, Action{Kind: Compute, Amount: mine.flops})
	}
}

// join adds what only rank r knows.
func (c *Call) join(r program.Rank, ranks int, mine part) {
	c.Size = max(c.Size, mine.Size)
	switch c.Name {
	case "allgatherv", "gatherv", "scatterv", "reduce_scatter":
		if c.Blocks == nil {
			c.Blocks = make([]units.Bytes, ranks)
		}
		c.Blocks[r] = mine.block
	case "alltoallv":
		if c.Matrix == nil {
			c.Matrix = make([][]units.Bytes, ranks)
		}
		for i := range mine.row {
			mine.row[i] *= mine.ElementSize
		}
		c.Matrix[r] = mine.row
	}
}

// readPart reads the arguments of a collective. Of two counts that say the same, it keeps the one that every rank must give.
func (p *parser) readPart(r program.Rank, l *line, name string) part {
	ranks := len(p.calls)
	c := part{Call: Call{Name: name, File: l.file, Line: l.number}}
	typeSize := func() units.Bytes { return l.typeSize(p.defaultType) }
	switch name {
	case "barrier":
	case "bcast":
		c.Size, c.Root, c.ElementSize = l.count(), l.root(ranks), typeSize()
	case "reduce":
		c.Size, c.flops, c.Root, c.ElementSize = l.count(), l.amount("a number of flops"), l.root(ranks), typeSize()
	case "allreduce", "scan", "exscan":
		c.Size, c.flops, c.ElementSize = l.count(), l.amount("a number of flops"), typeSize()
	case "alltoall", "allgather":
		_, c.Size, _, c.ElementSize = l.count(), l.count(), typeSize(), typeSize()
	case "gather":
		c.Size, _, c.Root, c.ElementSize, _ = l.count(), l.count(), l.root(ranks), typeSize(), typeSize()
	case "scatter":
		_, c.Size, c.Root, _, c.ElementSize = l.count(), l.count(), l.root(ranks), typeSize(), typeSize()
	case "gatherv":
		c.block, _, c.Root, c.ElementSize, _ = l.count(), l.counts(ranks), l.root(ranks), typeSize(), typeSize()
	case "scatterv":
		_, c.block, c.Root, _, c.ElementSize = l.counts(ranks), l.count(), l.root(ranks), typeSize(), typeSize()
	case "allgatherv":
		_, c.row, _, c.ElementSize = l.count(), l.counts(ranks), typeSize(), typeSize()
	case "reducescatter":
		c.Name = "reduce_scatter"
		c.row, c.flops, c.ElementSize = l.counts(ranks), l.amount("a number of flops"), typeSize()
	case "alltoallv":
		_, c.row, _, _, c.ElementSize, _ = l.count(), l.counts(ranks), l.count(), l.counts(ranks), typeSize(), typeSize()
	default:
		l.expected("an action, such as send, recv, compute or allreduce")
	}
	if len(c.row) == ranks {
		c.block = c.row[r]
	}
	c.Size *= c.ElementSize
	c.block *= c.ElementSize
	return c
}
