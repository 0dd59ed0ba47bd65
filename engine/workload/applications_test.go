package workload_test

import (
	"encoding/json"
	"math"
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

func TestOnlyAFileOfSSTMacrosDropsTheFractionOfItsSleep(t *testing.T) {
	const job = "node.name = simple | node.app1.name = mpi_ping_all | node.app1.size = 7 | node.app1.sleep_time = 1500ms"
	for text, want := range map[string]float64{job: 4, job + " | defaults = bare": 6} { // a link from 0.1.0 has that line
		if got := run(t, keys(text)).Seconds; !near(got, want, 1e-3) {
			t.Errorf("%q takes %g s", text, got)
		}
	}
}

func TestApplicationsRunOnTheFlowModel(t *testing.T) {
	s := run(t, keys("switch.name = flow | node.app1.name = mpi_ping_all | node.app1.size = 7 | node.app2.name = sendrecv"))
	if s.Ranks != 9 || s.Seconds < 4 || s.Seconds > 4.001 {
		t.Errorf("%d ranks take %g s", s.Ranks, s.Seconds)
	}
}

func TestApplicationsGiveSSTMacrosTimes(t *testing.T) {
	worst := 0.0
	for line := range strings.Lines(reftest.Read(t, "sst-macro", "more", "apps.jsonl.gz")) {
		var c struct {
			Config  string
			Seconds float64
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		s := run(t, enginetest.Text(c.Config))
		if worst = max(worst, math.Abs(s.Seconds/c.Seconds-1)); !near(s.Seconds, c.Seconds, 1e-8) || s.Substitute || len(s.Warnings) > 0 {
			t.Errorf("%.8f s, want %.8f, with %q, for %s", s.Seconds, c.Seconds, s.Warnings, c.Config[:130])
		}
	}
	t.Logf("the worst is %.3f%% off", 100*worst)
}

func TestWhatApplicationsSend(t *testing.T) {
	const barriers = 4 * 2 // messages of one, among four ranks
	for settings, want := range map[string][2]int{
		"name = halo3d-26 | node.app1.argv = -pex 2 -pey 2 -nx 2 -ny 3 -nz 5 -iterations 3": {3*barriers + 3*4*18, 3 * 4 * 8 * (2*(15+10+6) + 4*(2+3+5))},
		"name = sweep3d | node.app1.argv = -pex 2 -pey 2 -nx 3 -ny 3 -nz 6 -kba 2":          {barriers + 2*4*3*4, 2 * 4 * 3 * 4 * 8 * 3 * 2},
		"name = fft | node.app1.argv = -pex 2 -pez 2 -nz 100 -iterations 5":                 {3*barriers + 5*4, 4*3*12 + 5*4*100},
		"name = mpi_ping_pong | node.app1.size = 4 | node.app1.pong = false":                {18*barriers + 18, 4 * 651223},
		"name = mpi_all_collectives | node.app1.size = 4":                                   {2 * barriers, 4*4*400 + 4*3*8000},
	} {
		idle := run(t, keys("node.app1.name = mpi_ping_pong | node.app1.size = 4 | node.app1.ping = no | node.app1.pong = no | node.app1.barrier = no"))
		s := run(t, keys("node.app1."+settings))
		if got := [2]int{int(s.Messages - idle.Messages), int(s.Bytes - idle.Bytes)}; got != want || s.Ranks != 4 {
			t.Errorf("%s: %d ranks send %v, want %v", settings, s.Ranks, got, want)
		}
	}
}

func TestApplicationsRefuseArgumentsThatDoNotFit(t *testing.T) {
	for settings, want := range map[string]string{
		"halo3d-26 | node.app1.argv = -pex 3":               "does not hold the job's 4",
		"halo3d-26 | node.app1.argv = -pey 0":               "does not hold the job's 4",
		"halo3d-26 | node.app1.argv = -sleeep 3":            "no option",
		"fft | node.app1.argv = -nx":                        "needs a whole number",
		"sweep3d | node.app1.argv = -kba 7":                 "whole number of blocks",
		"sweep3d | node.app1.argv = -iterations 2000000000": "limit of 1073741824",
		"mpi_ping_pong | node.app1.destinations = 4":        "not two of the job's ranks",
		"mpi_ping_pong | node.app1.destinations = [1,2]":    "one of each",
	} {
		if _, err := prepareShipped(keys("node.app1.size = 4 | node.app1.name = " + settings)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", settings, err)
		}
	}
}
