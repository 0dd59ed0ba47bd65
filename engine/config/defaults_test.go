package config_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/units"
)

// likeSST sets the keys by which a config is taken for one of SST/macro's.
const likeSST = "node.name = simple\nnode.nic.injection.credits = 64KB\nswitch.xbar.bandwidth = 40GB/s\n"

func TestDerivedDefaults(t *testing.T) {
	for _, c := range [][3]string{
		{"switch.link.bandwidth = 3GB/s", "switch.logp.bandwidth", "3GB/s"},
		{"switch.link.latency = 70ns", "switch.logp.hop_latency", "70ns"},
		{"switch.link.latency = 70ns", "node.nic.ejection.latency", "70ns"},
		{"node.nic.injection.latency = 1us", "switch.logp.out_in_latency", "1100ns"},
		{likeSST + "switch.link.bandwidth = 5GB/s", "switch.link.credits", "4000"},
		{"switch.link.bandwidth = 5GB/s", "switch.link.credits", "1048576"},
		{"switch.link.latency = 0.25s", "switch.link.credits", "25000000000"},
		{"switch.link.arbitrator = simple\nswitch.xbar.bandwidth = 1GB/s", "switch.xbar.arbitrator", "simple"},
		{"switch.arbitrator = null\nswitch.link.arbitrator = simple", "switch.arbitrator", "null"},
		{"switch.name = macrels", "node.memory.name", "logp"},
		{"switch.name = logp\nswitch.bandwidth = 6GB/s", "node.nic.injection.bandwidth", "6GB/s"},
		{"switch.name = logp\nswitch.logp.bandwidth = 1GB/s\nswitch.bandwidth = 6GB/s", "switch.logp.bandwidth", "1GB/s"},
		{"node.nic.name = logp", "switch.name", "logp"},
		{"switch.mtu = 1024", "node.nic.injection.mtu", "1024"},
		{"node.memory.total_bandwidth = 7GB/s", "node.memory.max_single_bandwidth", "7GB/s"},
		{"", "defaults", "realistic"},
		{"node.name = simple", "defaults", "bare"},
		{"calibration = my cluster", "defaults", "bare"},
		{"calibration = my cluster\ndefaults = Realistic", "defaults", "realistic"},
		{"defaults = bare", "mpi.send_overhead", "0s"},
		{"switch.flow.send_overhead = 1us", "mpi.send_overhead", "1us"},
		{"node.app1.mpi.max_eager_msg_size = 100", "mpi.eager_limit", "100"},
		{"switch.name = flow\nswitch.link.bandwidth = 3GB/s", "node.nic.ejection.bandwidth", "3GB/s"},
		{"switch.name = flow\nswitch.logp.bandwidth = 3GB/s", "node.nic.injection.bandwidth", "3GB/s"},
		{"switch.logp.out_in_latency = 3us", "node.nic.ejection.latency", "1500ns"},
		{"switch.link.bandwidth = 1GB/s", "node.nic.negligible_size", "25"},
		{"node.loopback.bandwidth = 100GB/s", "node.loopback.total_bandwidth", "250GB/s"},
		{"topology.name = mesh", "topology.wrap", "false"},
		{"workload.ranks = 512", "topology.geometry", "[8,8,8]"},
		{"workload.ranks = 1048576", "topology.geometry", "[128,128,64]"},
		{"workload.ranks = 256\nworkload.ppn = 2\ntopology.concentration = 2", "topology.geometry", "[4,4,4]"},
		{"node.app1.launch_cmd = aprun -n 80 -N 2", "workload.ppn", "2"},
		{"node.app1.launch_cmd = srun -N 10 --ntasks=80", "workload.ppn", "8"},
		{"node.app1.launch_cmd = mpirun -np 12", "workload.ranks", "12"},
	} {
		if got := parse(t, c[0]).Text(c[1]); got != c[2] {
			t.Errorf("%q: %s = %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestDefaultTorusHoldsTheRanks(t *testing.T) {
	for ranks := 1; ranks < 3000; ranks += 1 + ranks/20 {
		shape, nodes := parse(t, fmt.Sprint("workload.ranks = ", ranks)).Topology.Geometry, 1
		for _, side := range shape {
			nodes *= side
		}
		if nodes < ranks || nodes > 2*ranks || slices.Max(shape) > 2*slices.Min(shape) {
			t.Errorf("%d ranks got %v", ranks, shape)
		}
	}
}

func TestOnlyGivenCreditsCanBeTooFew(t *testing.T) {
	for text, want := range map[string]units.Bytes{
		likeSST + "switch.link.bandwidth = 5GB/s\nswitch.mtu = 1024": 2000,
		likeSST + "switch.link.latency = 0":                          4096,
		"switch.link.credits = 1KB":                                  500,
	} {
		if got := parse(t, text).LaneCredits(1, 2); got != want {
			t.Errorf("%q: got %d, want %d", text, got, want)
		}
	}
}

func TestSharedAppScopeOverridesEachApp(t *testing.T) {
	const text = "defaults = bare\nnode.app.mpi.eager_cutoff = 1\nnode.app10.size = 4\nnode.app2 {\nsize = 2\nmpi.eager_cutoff = 9\n}"
	apps := parse(t, text, "node.app10.mpi.eager_cutoff=5").Apps
	if len(apps) != 2 || apps[0].Ranks != 2 || apps[0].MPI.EagerCutoff != 1 || apps[1].MPI.EagerCutoff != 5 {
		t.Errorf("got %+v", apps)
	}
}

func TestTableIsWellFormed(t *testing.T) {
	seen := map[string]bool{}
	for _, k := range config.Keys() {
		for _, name := range append(k.Aliases, k.Name) {
			if seen[name] {
				t.Errorf("%s stands twice", name)
			}
			seen[name] = true
		}
		if k.Inert == "" && (k.Type == "" || !strings.HasSuffix(k.Help, ".")) {
			t.Errorf("%s needs a type, and a sentence of help", k.Name)
		}
		if _, ok := config.Lookup(strings.Replace(k.When.Key, "appN", "app1", 1)); !ok && k.When.Key != "" {
			t.Errorf("%s depends on the unknown %s", k.Name, k.When.Key)
		}
	}
}
