package calibrate

import (
	"strings"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/formats/measured"
)

// Suggest returns the keys that these inputs are likely to determine, for a user who has chosen none.
// It passes over inputs that it cannot read: Run says what is wrong with them.
func Suggest(cfg *config.Config, inputs []Input) []string {
	var pingPong, others, reduces, shared bool
	for _, in := range inputs {
		tables, _, _ := measured.Parse(in.Name, in.Text)
		for _, t := range tables {
			name := strings.ToLower(t.Benchmark + in.Collective)
			inNode := max(t.Ranks, in.Ranks) > max(t.Nodes, in.Nodes) && max(t.Nodes, in.Nodes) > 0
			pingPong = pingPong || name == measured.PingPong && (in.Ranks != 2 || in.Nodes != 1)
			others = others || name != measured.PingPong
			reduces, shared = reduces || strings.Contains(name, "reduce"), shared || inNode
		}
	}
	var keys []string
	add := func(wanted bool, names ...string) {
		if wanted {
			keys = append(keys, names...)
		}
	}
	model := Model(cfg)
	add(model == config.LogP, "switch.logp.bandwidth", "switch.logp.out_in_latency", "node.app1.mpi.post_header_delay")
	add(model == config.Pisces, "switch.link.bandwidth", "node.nic.injection.latency", "node.app1.mpi.post_header_delay")
	if model == config.Flow {
		add(true, "switch.link.bandwidth")
		add(pingPong, curveKey)
		add(!pingPong, "node.nic.injection.latency", "mpi.rendezvous_latency")
		add(others, "mpi.send_overhead", "mpi.receive_overhead", "mpi.eager_limit")
		add(others && pingPong, "mpi.peer_overhead")
		add(others && !pingPong, "mpi.eager_bandwidth")
		add(shared, "node.loopback.bandwidth", "node.loopback.latency")
	}
	add(reduces, "node.proc.reduce_bandwidth")
	return keys
}
