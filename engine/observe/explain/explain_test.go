package explain_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/observe/explain"
	"github.com/toruscope/toruscope/engine/support/enginetest"
	"github.com/toruscope/toruscope/engine/support/input"
)

// threeHops is the machine of SST/macro's worked examples, with one message from node 0 to (1,1,1).
const threeHops = `
defaults = bare
topology.geometry = [4,4,4]
switch.link.bandwidth = 5GB/s
switch.link.latency = 100ns
switch.link.credits = 64KB
switch.xbar.bandwidth = 40GB/s
switch.logp.bandwidth = 5GB/s
switch.logp.hop_latency = 100ns
switch.logp.out_in_latency = 1us
node.nic.injection.bandwidth = 10GB/s
node.nic.injection.latency = 500ns
node.memory.max_single_bandwidth = 10GB/s
workload.file = one.goal
`

func report(t *testing.T, text, size string, overrides ...string) *explain.Report {
	t.Helper()
	files := input.Files{"one.goal": "num_ranks 22\nrank 0 {\nsend " + size + "b to 21\n}\nrank 21 {\nrecv " + size + "b from 0\n}\n"}
	x := enginetest.Prepare(t, config.Source{Text: text, FS: files, Overrides: overrides})
	_, r, err := x.Explain(t.Context(), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func nanoseconds(r *explain.Report) map[string]float64 {
	shares := map[string]float64{}
	for _, c := range r.Causes {
		shares[c.Key] = c.Seconds * 1e9
	}
	return shares
}

func TestCausesOfTheWorkedExamples(t *testing.T) {
	for size, want := range map[string]map[string]float64{
		"64": {"switch.logp.out_in_latency": 1000, "switch.logp.hop_latency": 300, "switch.logp.bandwidth": 12.8, "node.proc.frequency": 19.2},
		"4096": {"switch.logp.out_in_latency": 2000, "switch.logp.hop_latency": 600, "switch.logp.bandwidth": 25.6, "node.nic.injection.latency": 500,
			"switch.link.latency": 400, "switch.link.bandwidth": 819.2, "node.proc.frequency": 614.4, "node.memory.max_single_bandwidth": 409.6},
		"65536": {"switch.logp.out_in_latency": 3000, "switch.logp.hop_latency": 900, "switch.logp.bandwidth": 38.4, "node.nic.injection.latency": 500,
			"switch.link.latency": 400, "switch.link.bandwidth": 13107.2},
	} {
		got := nanoseconds(report(t, threeHops, size))
		for key := range got {
			if math.Abs(got[key]-want[key]) > 1e-3 || len(got) != len(want) {
				t.Fatalf("%s B: got %v, want %v", size, got, want)
			}
		}
	}
}

func TestALoneMessageMeetsNoContention(t *testing.T) {
	for override, key := range map[string]string{
		"switch.link.credits=8192":          "switch.link.bandwidth",
		"node.nic.injection.credits=4096":   "node.nic.injection.credits",
		"switch.arbitrator=simple":          "switch.arbitrator",
		"switch.xbar.bandwidth=1GB/s":       "switch.xbar.bandwidth",
		"node.app1.mpi.rdma_page_delay=1us": "node.app1.mpi.rdma_page_delay",
	} {
		if got := nanoseconds(report(t, threeHops, "65536", override)); got[key] == 0 || got["contention"] != 0 {
			t.Errorf("with %s: %v", override, got)
		}
	}
}

func TestADefaultIsBookedUnderTheKeyThatItFollows(t *testing.T) {
	const text = "defaults = bare\ntopology.geometry = [4,4,4]\nswitch.link.latency = 50ns\nnode.nic.injection.latency = 300ns\nworkload.file = one.goal"
	got := nanoseconds(report(t, text, "0"))
	if len(got) != 2 || math.Abs(got["switch.link.latency"]-200) > 1e-3 || math.Abs(got["node.nic.injection.latency"]-300) > 1e-3 {
		t.Errorf("three hops and ejection at 50 ns, and injection at 300: %v", got)
	}
}

func TestKeysWithNoPartSayWhy(t *testing.T) {
	for _, c := range []struct{ size, override, key, reason string }{
		{"64", "workload.root=0", "switch.link.bandwidth", "none took PISCES"},
		{"65536", "node.nic.negligible_size=0", "switch.logp.hop_latency", "no message took LogP"},
		{"65536", "workload.root=0", "switch.xbar.bandwidth", "not the slowest stage"},
		{"65536", "workload.root=0", "node.memory.max_single_bandwidth", "nothing in this run pays it"},
		{"64", "switch.name=logp", "switch.link.credits", "read only when"},
	} {
		r := report(t, threeHops, c.size, c.override)
		i := slices.IndexFunc(r.Idle, func(idle explain.Idle) bool { return idle.Key == c.key })
		if i < 0 || !strings.Contains(r.Idle[i].Reason, c.reason) {
			t.Errorf("%+v: got %v", c, r.Idle)
		}
		for _, idle := range r.Idle {
			if nanoseconds(r)[idle.Key] != 0 {
				t.Errorf("%+v: %s has a share, yet no part", c, idle.Key)
			}
		}
	}
}

func TestRoutesCountControlMessages(t *testing.T) {
	var got []string
	for _, route := range report(t, threeHops, "65536").Routes {
		if got = append(got, string(route.Network)+" "+route.Leg); route.Messages != 1 || !strings.Contains(route.Why, "negligible_size (256 B)") {
			t.Errorf("%+v", route)
		}
	}
	if want := []string{"pisces data", "logp header", "logp get", "logp ack"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSentencesNameWhatBindsARun(t *testing.T) {
	for text, want := range map[string]string{
		"switch.xbar.bandwidth = 1GB/s": "the crossbar of switch",
		"workload.size = 8\nworkload.collective = alltoall\nworkload.algorithm = linear":      "bound by the number of messages",
		"workload.size = 8\nworkload.radix = 2":                                               "bound by latency",
		"workload.size = 4MiB\nworkload.algorithm = ring\ntopology.geometry = [8]":            "bound by bandwidth",
		"workload.size = 1MiB\nworkload.algorithm = simgrid:rdb\ntopology.geometry = [64]":    "bound by contention",
		"workload.size = 1MiB\nnode.proc.reduce_bandwidth = 100MB/s\ntopology.geometry = [4]": "copying and reducing",
	} {
		if r := report(t, text, ""); !strings.Contains(strings.Join(r.Sentences, " "), want) {
			t.Errorf("%q: %v", text, r.Sentences)
		}
	}
}

func TestALargeRingComesCloseToTheLowerBound(t *testing.T) {
	r := report(t, "node.proc.reduce_bandwidth = unlimited\nnode.proc.copy_bandwidth = unlimited\nswitch.link.credits = 64KB\nworkload.size = 16MiB\nworkload.algorithm = ring\ntopology.geometry = [8]", "")
	if ratio := r.Seconds / r.LowerBoundSeconds; ratio < 1 || ratio > 1.05 {
		t.Errorf("the run takes %.3f times the bound", ratio)
	}
}

func TestTheBoundIsThatOfTheJobsOwnWorkload(t *testing.T) {
	own, common := report(t, "node.app1.workload.size = 1MiB", ""), report(t, "workload.size = 1MiB", "")
	if own.LowerBoundSeconds != common.LowerBoundSeconds {
		t.Errorf("the bound is %g s under node.app1.workload, and %g s under workload", own.LowerBoundSeconds, common.LowerBoundSeconds)
	}
}

func TestCausesNameTheJobAsTheConfigNumbersIt(t *testing.T) {
	const key = "node.app3.mpi.post_header_delay"
	if shares := nanoseconds(report(t, key+" = 1us\nworkload.size = 8", "")); shares[key] == 0 {
		t.Errorf("%s has no share in %v", key, shares)
	}
}
