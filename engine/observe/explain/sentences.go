package explain

import (
	"fmt"
	"strings"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/machine/noise"
	"github.com/toruscope/toruscope/engine/sim"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
)

// limit is a kind of thing by which a run can be bound.
type limit int

const (
	latency limit = iota
	bandwidth
	contention
	processor
	messages
	computing
	stragglers
	limits
)

func (l limit) String() string {
	return [...]string{
		"latency", "bandwidth", "contention", "the nodes' copying and reducing", "the number of messages", "the workload's own computing",
		"ranks that are slow, late or interrupted",
	}[l]
}

// advice says what tends to help a run that is bound by l.
func (l limit) advice() string {
	return [...]string{
		"Fewer steps would help: a larger radix, or a tree in place of a ring.",
		"Sending fewer bytes one after another would help: an algorithm that splits the data, or segments in a pipeline.",
		"Messages wait for each other: an algorithm or a placement with nearer partners would help.",
		"An algorithm that shares out the reduction, or copies less, would help.",
		"The ranks are busy with their messages: an algorithm that combines small ones, or a smaller radix, may help.",
		"A faster network would change little.",
		"The others wait for those ranks, so a faster network would change little.",
	}[l]
}

func limitOf(cause network.Cause) limit {
	name := string(cause)
	key, _ := config.Lookup(name)
	switch {
	case cause == network.Contention:
		return contention
	case noise.IsKey(name):
		return stragglers
	case cause == sim.Compute:
		return computing
	case strings.HasPrefix(name, "node.proc."), strings.HasPrefix(name, "node.memory."), name == "mpi.eager_bandwidth":
		return processor
	case strings.HasPrefix(name, "mpi.") && strings.HasSuffix(name, "_overhead"), name == "node.nic.message_rate":
		return messages
	case key.Type == config.BandwidthType, strings.HasSuffix(name, ".credits"):
		return bandwidth
	}
	return latency
}

func (run Run) sentences(path []network.Part, b bound) []string {
	if run.end == 0 {
		return []string{"Nothing in this run takes any time."}
	}
	most, first := run.boundBy(path)
	sentences := []string{first}
	if near := run.end < b.time+b.time/4; run.Workload.Plan != nil && run.Workload.Ranks > 2 && !near {
		sentences = append(sentences, most.advice())
	}
	sentences = append(sentences, run.bottlenecks()...)
	if b.time > 0 {
		sentences = append(sentences, fmt.Sprintf("No %s on this machine can take less than %v, because %s. This run takes %.3g times that.",
			run.Workload.Collective, b.time, b.reason, float64(run.end)/float64(b.time)))
	}
	return sentences
}

// boundBy returns what takes most of the path, and a sentence that says so.
func (run Run) boundBy(path []network.Part) (limit, string) {
	var sums [limits]units.Time
	most := latency
	for _, part := range path {
		l := limitOf(part.Cause)
		sums[l] += part.Time
		if sums[l] > sums[most] {
			most = l
		}
	}
	share := func(t units.Time) string { return percent(float64(t) / float64(run.end)) }
	first := fmt.Sprintf("This run is bound by %v: %s of the critical path", most, share(sums[most]))
	for _, part := range path {
		if most != contention && most != computing && limitOf(part.Cause) == most {
			first += fmt.Sprintf(", with %s for %s alone", share(part.Time), part.Cause)
			break
		}
	}
	return most, first + "."
}

func percent(fraction float64) string {
	if fraction < 0.0995 {
		return fmt.Sprintf("%.1f%%", 100*fraction)
	}
	return fmt.Sprintf("%.0f%%", 100*fraction)
}
