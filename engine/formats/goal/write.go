package goal

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Write prints s in the strict grammar that LogGOPSim's txt2bin reads.
func Write(w io.Writer, s *Schedule) error {
	return writeRanks(w, len(s.Blocks), func(out io.Writer, r program.Rank) { s.writeBlock(out, s.Blocks[r]) })
}

// Stream is Write for a schedule that is never held whole. It calls build for each rank in turn, to add that rank's operations.
func Stream(w io.Writer, ranks int, build func(program.Rank, *Builder)) error {
	var b Builder
	return writeRanks(w, ranks, func(out io.Writer, r program.Rank) {
		b.reset()
		build(r, &b)
		b.schedule.link(b.deps)
		b.schedule.writeBlock(out, Block{0, int32(len(b.schedule.Ops))})
	})
}

func writeRanks(w io.Writer, ranks int, block func(io.Writer, program.Rank)) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "num_ranks %d\n", ranks)
	for r := range program.Rank(ranks) {
		if _, err := fmt.Fprintf(out, "\nrank %d {\n", r); err != nil {
			return err
		}
		block(out, r)
		fmt.Fprintln(out, "}")
	}
	return out.Flush()
}

// writeBlock puts each dependency after the later of its two operations, since a label must be defined before its use.
func (s *Schedule) writeBlock(out io.Writer, b Block) {
	later := func(d Dependency) int32 { return max(d.Op, d.On) }
	deps := slices.Clone(s.edges[s.firstEdge[b.First]:s.firstEdge[b.End]])
	stable.SortFunc(deps, func(x, y Dependency) int { return cmp.Compare(later(x), later(y)) })
	label := func(op int32) int32 { return op - b.First + 1 }
	for i := b.First; i < b.End; i++ {
		switch op := s.Ops[i]; op.Kind {
		case Send:
			fmt.Fprintf(out, "l%d: send %db to %d tag %d\n", label(i), op.Amount, op.Peer, op.writtenTag())
		case Recv:
			fmt.Fprintf(out, "l%d: recv %db from %d tag %d\n", label(i), op.Amount, op.Peer, op.writtenTag())
		case Calc:
			fmt.Fprintf(out, "l%d: calc %d\n", label(i), op.Amount)
		}
		for ; len(deps) > 0 && later(deps[0]) == i; deps = deps[1:] {
			verb := "requires"
			if deps[0].OnStart {
				verb = "irequires"
			}
			fmt.Fprintf(out, "l%d %s l%d\n", label(deps[0].Op), verb, label(deps[0].On))
		}
	}
}

// writtenTag is the tag as a file has it: unsigned, but for the wildcard.
func (op Op) writtenTag() int64 {
	if op.Tag == program.AnyTag {
		return -1
	}
	return int64(uint32(op.Tag))
}
