package titrace

import (
	"slices"
	"strconv"
	"strings"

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
	name, nonBlocking := strings.CutPrefix(name, "i")
	mine := p.readPart(r, l, name)
	mine.NonBlocking = nonBlocking
	if l.err != nil {
		return
	}
	index := p.ranks[r].calls
	p.ranks[r].calls++
	if int(index) == len(p.trace.Calls) {
		p.trace.Calls = append(p.trace.Calls, mine.Call)
	}
	c := &p.trace.Calls[index]
	// A root that works in place gives a count of 0.
	if c.Name != mine.Name || c.Root != mine.Root || c.Size != mine.Size && c.Size != 0 && mine.Size != 0 {
		l.err = nameField.errorf("this does not match the %s of %v with root %d at %s:%d", c.Name, c.Size, c.Root, c.File, c.Line).Advise(allRanks)
		return
	}
	c.join(r, len(p.ranks), mine)
	if nonBlocking {
		action := p.add(r, l, Action{Kind: Collective, Mode: Request, Call: index})
		p.log(r, event{kind: posted, request: request{src: ofCollective, tag: collectiveTags[c.Name]}, action: action})
	} else {
		p.add(r, l, Action{Kind: Collective, Call: index})
	}
	if mine.flops > 0 {
		p.add(r, l, Action{Kind: Compute, Amount: mine.flops})
	}
}

// join adds what only rank r knows.
func (c *Call) join(r program.Rank, ranks int, mine part) {
	if mine.Size > c.Size {
		c.Size, c.ElementSize = mine.Size, mine.ElementSize
	}
	c.NonBlocking = c.NonBlocking || mine.NonBlocking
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
	ranks := len(p.ranks)
	c := part{Call: Call{Name: name, File: l.file, Line: l.number}}
	typeSize := func() units.Bytes { return l.typeSize(p.defaultType) }
	// The datatype of a buffer that the rank does not use may be MPI_DATATYPE_NULL.
	unusedType := l.word
	typeOf := func(count units.Bytes) units.Bytes {
		if count == 0 {
			l.word()
			return 1
		}
		return typeSize()
	}
	switch name {
	case "barrier":
	case "bcast":
		c.Size, c.Root, c.ElementSize = l.count(), l.root(ranks), typeSize()
	case "reduce":
		c.Size, c.flops, c.Root, c.ElementSize = l.count(), l.amount("a number of flops"), l.root(ranks), typeSize()
	case "allreduce", "scan", "exscan":
		c.Size, c.flops, c.ElementSize = l.count(), l.amount("a number of flops"), typeSize()
	case "alltoall", "allgather":
		if sent := l.count(); sent > 0 || len(l.rest()) != 2 { // else SimGrid has left out a count of 0
			c.Size = l.count()
		}
		_, c.ElementSize = unusedType(), typeSize()
	case "gather":
		c.Size, _ = l.gatherCounts(ranks)
		c.Root, c.ElementSize, _ = l.root(ranks), typeOf(c.Size), unusedType()
	case "scatter":
		_, c.Size = l.gatherCounts(ranks)
		c.Root, _, c.ElementSize = l.root(ranks), unusedType(), typeOf(c.Size)
	case "gatherv":
		c.block, _, c.Root = l.count(), l.counts(ranks), l.root(ranks)
		c.ElementSize, _ = typeOf(c.block), unusedType()
	case "scatterv":
		_, c.block, c.Root = l.counts(ranks), l.count(), l.root(ranks)
		_, c.ElementSize = unusedType(), typeOf(c.block)
	case "allgatherv":
		_, c.row, _, c.ElementSize = l.count(), l.counts(ranks), unusedType(), typeSize()
	case "reducescatter":
		c.Name = "reduce_scatter"
		if count, isBlock := l.zerosOfBlock(ranks); isBlock {
			c.block, c.ElementSize = count, typeSize()
		} else {
			c.row, c.flops, c.ElementSize = l.counts(ranks), l.amount("a number of flops"), typeSize()
		}
	case "alltoallv":
		_, c.row, _, _, c.ElementSize, _ = l.count(), l.counts(ranks), l.count(), l.counts(ranks), typeSize(), unusedType()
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

// gatherCounts reads the counts that a gather or a scatter sends and receives. SimGrid leaves out the second if it is 0,
// and then a root and two datatypes follow. A line written by hand may have as many fields: both counts, a root and one datatype.
func (l *line) gatherCounts(ranks int) (sent, received units.Bytes) {
	sent = l.count()
	first, rest := l.field, l.rest()
	if len(rest) == 3 {
		root, err := strconv.Atoi(rest[0])
		if byHand := rest[0] == first && rest[1] != rest[2] && rest[2] != "-1"; err == nil && root < ranks && !byHand {
			return sent, 0
		}
	}
	return sent, l.count()
}

// zerosOfBlock reads the count of MPI_Reduce_scatter_block, which SimGrid writes as so many zeros before the datatype.
// If there are just as many fields as other reducescatters have, it is taken for one of those.
func (l *line) zerosOfBlock(ranks int) (count units.Bytes, found bool) {
	rest := l.rest()
	zeros := len(rest) - 1
	if zeros < 0 || zeros == ranks+1 || slices.ContainsFunc(rest[:zeros], func(field string) bool { return field != "0" }) {
		return 0, false
	}
	l.counts(zeros)
	return units.Bytes(zeros), true
}
