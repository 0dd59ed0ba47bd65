package workload

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/formats/titrace"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective"
	"github.com/toruscope/toruscope/engine/workload/program"
	"github.com/toruscope/toruscope/engine/workload/traffic"
)

// collectiveTag keeps the messages of a trace's collectives from matching its own receives.
const collectiveTag program.Tag = -2

func (b *builder) fillTrace(trace *titrace.Trace) error {
	if err := b.readAlgorithmFor(); err != nil {
		return err
	}
	script := &traceScript{Trace: trace, flopRate: float64(b.cfg.Node.Proc.Frequency) * b.cfg.Node.Proc.Parallelism}
	replay := call{name: "trace", times: 1, watches: true, unproven: true, newStage: script.newStage}
	// Programs make the same few calls again and again, and those share a plan.
	type signature struct {
		name          string
		size, element units.Bytes
		root          program.Rank
	}
	known := map[signature]int{}
	for _, c := range trace.Calls {
		c = evenBlocks(c)
		key := signature{c.Name, c.Size, c.ElementSize, c.Root}
		index, seen := known[key]
		if !seen || c.Blocks != nil || c.Matrix != nil {
			made, err := b.traceCall(c)
			if err != nil {
				return err
			}
			index = len(script.calls)
			script.calls = append(script.calls, made)
			replay.plans = append(replay.plans, made.plans...)
			if c.Blocks == nil { // or a later call of no bytes would share it
				known[key] = index
			}
		}
		script.callOf = append(script.callOf, int32(index))
		replay.estimate.add(script.calls[index].estimate, 1)
	}
	if err := script.survey(&replay.estimate); err != nil {
		return err
	}
	b.job.calls = []call{replay}
	b.noteAlgorithms(replay.plans)
	b.read["size"], b.read["root"], b.read["element_size"] = false, false, false // the trace gives them
	return b.checkAlgorithmFits()
}

// evenBlocks turns a reduce-scatter of equal blocks into the catalogue's.
func evenBlocks(c titrace.Call) titrace.Call {
	if c.Name == "reduce_scatter" && slices.Min(c.Blocks) == slices.Max(c.Blocks) {
		c.Size, c.Blocks = c.Blocks[0], nil
	}
	return c
}

func (b *builder) traceCall(c titrace.Call) (call, error) {
	if p := directSchedule(c, b.ranks); p != nil {
		return patternCall(c.Name, p, b.ranks, collectiveTag), nil
	}
	settings := b.settingsFor(c.Name, "")
	settings.Algorithm = cmp.Or(settings.Algorithm, "simgrid:default")
	settings.Size, settings.ElementSize, settings.Root = c.Size, c.ElementSize, int(c.Root)
	return b.newCall(settings, collectiveTag)
}

// noteAlgorithms says first what each collective of a trace runs as. It keeps only
// some of the notes on single calls, since a selector leaves one for every size.
func (b *builder) noteAlgorithms(plans []*collective.Plan) {
	const most = 20
	if more := len(b.notes) - most; more > 0 {
		b.notes = append(b.notes[:most], fmt.Sprintf("There are %d more notes on single calls.", more))
	}
	users := map[string][]string{}
	for _, plan := range plans {
		if !slices.Contains(users[plan.Algorithm], plan.Collective) {
			users[plan.Algorithm] = append(users[plan.Algorithm], plan.Collective)
		}
	}
	for i, algorithm := range slices.Sorted(maps.Keys(users)) {
		b.notes = slices.Insert(b.notes, i, fmt.Sprintf("The trace uses %s for %s.", algorithm, strings.Join(users[algorithm], ", ")))
	}
}

// directSchedule returns the schedule of a call that the catalogue lacks, or nil.
func directSchedule(c titrace.Call, ranks int) traffic.Pattern {
	switch {
	case c.Name == "scan" || c.Name == "exscan":
		return traffic.Scan(ranks, c.Size)
	case c.Name == "gatherv":
		return traffic.Gatherv(int(c.Root), c.Blocks)
	case c.Name == "scatterv":
		return traffic.Scatterv(int(c.Root), c.Blocks)
	case c.Name == "allgatherv":
		return traffic.Allgatherv(c.Blocks)
	case c.Blocks != nil:
		return traffic.ReduceScatterv(c.Blocks)
	case c.Matrix != nil:
		return traffic.Alltoallv(ranks, func(from, to int) units.Bytes { return c.Matrix[from][to] })
	}
	return nil
}
