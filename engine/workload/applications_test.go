package workload_test

import (
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/support/enginetest"
	"github.com/toruscope/toruscope/engine/support/reftest"
)

func shipped(t *testing.T, name string, overrides ...string) config.Source {
	t.Helper()
	return config.Source{Name: name, Text: reftest.Read(t, "sst-macro", "inis", name), FS: reftest.FS(t, "sst-macro/inis"), Overrides: overrides}
}

// The totals are those that sstmac prints, to its two decimals of a microsecond.
func TestSendRecvGivesSSTMacrosTotals(t *testing.T) {
	for overrides, want := range map[string]float64{
		"":                                                          10.25,
		"switch.link.latency=0ns":                                   10.25,
		"switch.link.latency=200ns":                                 10.25,
		"switch.link.latency=1us":                                   10.89,
		"switch.logp.hop_latency=200ns":                             10.25,
		"switch.logp.hop_latency=1us":                               10.25,
		"switch.logp.hop_latency=6us":                               16.51,
		"switch.logp.out_in_latency=1us":                            5.99,
		"switch.logp.out_in_latency=4us":                            20.25,
		"node.nic.negligible_size=0":                                9.98,
		"node.nic.negligible_size=399":                              10.25,
		"node.nic.negligible_size=400":                              10.49,
		"node.nic.negligible_size=1000000":                          10.49,
		"node.nic.injection.latency=2us":                            10.99,
		"node.nic.negligible_size=0 switch.logp.out_in_latency=4us": 17.98,
	} {
		s := run(t, shipped(t, "sendrecv_parameters.ini", strings.Fields(overrides)...))
		if !near(s.Seconds*1e6, want, 0.005) || s.Ranks != 4 || len(s.Warnings) > 0 {
			t.Errorf("%s: %d ranks take %.4f µs, want %.2f; warnings: %v", overrides, s.Ranks, s.Seconds*1e6, want, s.Warnings)
		}
	}
}

// These were measured with sstmac 16.0.0, at rank counts where some ranks have two roles in MPI_Init.
func TestPingAllAtOtherSizes(t *testing.T) {
	for _, c := range []struct {
		launch       string
		pisces, logp float64
	}{
		{"-n 3 -N 1", 4.00000487, 4.00002185},
		{"-n 5 -N 1", 4.00000894, 4.00002997},
		{"-n 12 -N 2", 5.00004381, 5.00005651},
		{"-n 27 -N 1", 4.00006623, 4.00008747},
		{"-n 48 -N 1", 5.00008926, 5.00013326},
	} {
		for name, want := range map[string]float64{"test_ping_all_torus_pisces.ini": c.pisces, "test_ping_all_torus_macrels.ini": c.logp} {
			src := shipped(t, name, "node.app1.launch_cmd=aprun "+c.launch)
			s, estimate := run(t, src), enginetest.Prepare(t, src).Workload.Estimate
			if !near(s.Seconds, want, 1e-8) || s.Messages != estimate.Messages || s.Bytes != estimate.Bytes {
				t.Errorf("%s, %s: %.8f s, want %.8f; %d messages of %d bytes, against %+v", name, c.launch, s.Seconds, want, s.Messages, s.Bytes, estimate)
			}
		}
	}
}

func TestPingAllGivesSSTMacrosTotals(t *testing.T) {
	for name, want := range map[string]float64{
		"test_ping_all_torus_pisces.ini":     5.00029839,
		"test_ping_all_torus_pisces_new.ini": 5.00028966,
		"test_ping_all_torus_macrels.ini":    5.00033887,
		"test_ping_all_null_arb.ini":         5.00017194,
		"test_ping_all_hypercube.ini":        5.00030904,
		"test_allocation_cart.ini":           5.00001173,
	} {
		got := run(t, shipped(t, name)).Seconds
		if !near(got, want, 1e-8) {
			t.Errorf("%s: %.8f s, want %.8f", name, got, want)
		}
	}
}

func TestExplainGivesSendRecvsTimeToTheLogPLatency(t *testing.T) {
	_, report, err := enginetest.Prepare(t, shipped(t, "sendrecv_parameters.ini")).Explain(t.Context(), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if first := report.Causes[0]; first.Key != "switch.logp.out_in_latency" || !near(first.Seconds, 10e-6, 1e-12) {
		t.Errorf("the causes are %+v", report.Causes)
	}
}

func TestApplicationsRunOnTheFlowModel(t *testing.T) {
	s := run(t, keys("switch.name = flow | node.app1.name = mpi_ping_all | node.app1.size = 7 | node.app2.name = sendrecv"))
	if s.Ranks != 9 || s.Seconds < 4 || s.Seconds > 4.001 {
		t.Errorf("%d ranks take %g s", s.Ranks, s.Seconds)
	}
}
