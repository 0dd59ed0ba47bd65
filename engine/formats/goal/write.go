package goal

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/graph"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Write prints s in the strict grammar that LogGOPSim's txt2bin reads.
func (s *Schedule) Write(w io.Writer) error { return write(w, s.Source(), &s.tags) }

// Write prints graphs of sends, receives and computations of whole nanoseconds. It holds one at a time.
func Write(w io.Writer, source graph.Source) error { return write(w, source, new(wideTags)) }

func write(w io.Writer, source graph.Source, tags *wideTags) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "num_ranks %d\n", source.Ranks)
	for r := range program.Rank(source.Ranks) {
		if _, err := fmt.Fprintf(out, "\nrank %d {\n", r); err != nil {
			return err
		}
		writeBlock(out, source.Graph(r), tags)
		fmt.Fprintln(out, "}")
	}
	return out.Flush()
}

// writeBlock puts each dependency after the later of its two operations, since a label must be defined before its use.
func writeBlock(out io.Writer, g *graph.Graph, tags *wideTags) {
	later := func(d graph.Dependency) int32 { return max(d.Op, d.On) }
	deps := slices.Clone(g.Dependencies())
	stable.SortFunc(deps, func(x, y graph.Dependency) int { return cmp.Compare(later(x), later(y)) })
	for i, op := range g.Ops {
		tag, cpu := "-1", ""
		if op.Tag != program.AnyTag {
			tag = strconv.FormatUint(tags.write(op.Tag), 10)
		}
		if op.CPU != 0 {
			cpu = fmt.Sprint(" cpu ", op.CPU)
		}
		switch op.Kind {
		case graph.Send:
			fmt.Fprintf(out, "l%d: send %db to %d tag %s%s\n", i+1, op.Amount, op.Peer, tag, cpu)
		case graph.Recv:
			fmt.Fprintf(out, "l%d: recv %db from %d tag %s%s\n", i+1, op.Amount, op.Peer, tag, cpu)
		default:
			fmt.Fprintf(out, "l%d: calc %d%s\n", i+1, op.Amount/int64(units.Nanosecond), cpu)
		}
		for ; len(deps) > 0 && int(later(deps[0])) == i; deps = deps[1:] {
			verb := "requires"
			if deps[0].OnStart {
				verb = "irequires"
			}
			fmt.Fprintf(out, "l%d %s l%d\n", deps[0].Op+1, verb, deps[0].On+1)
		}
	}
}
