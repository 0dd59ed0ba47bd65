package cli_test

import (
	"os"
	"strings"
	"testing"
)

func TestCalibrateRewritesTheConfigInPlace(t *testing.T) {
	cfg := write(t, "cluster.ini", "# ours\ndefaults = bare\nswitch.name = flow\ntopology.geometry = [2]\nswitch.link.bandwidth = 1GB/s  # a guess\n")
	table := "Latency;\r\n\r\nsize;time (µs)\r\n0;2,0\r\n40.000;12,0\r\n400.000;102,0\r\n"
	o := executeWithInput(t, table, "calibrate", cfg, "-", "--collective", "pingpong", "--fit", "link.bandwidth,link.latency,copy_bandwidth", "-o", cfg)
	if o.code != 0 || !strings.Contains(o.out, "not determined: no measured time depends on it") {
		t.Fatalf("%+v", o)
	}
	text, err := os.ReadFile(cfg)
	for _, want := range []string{"# ours\n", "switch.link.bandwidth = 4GB/s  # a guess", "switch.link.latency = 2000ns"} {
		if err != nil || !strings.Contains(string(text), want) {
			t.Errorf("want %q in\n%s", want, text)
		}
	}
}

func TestCalibrateRefusesBadArguments(t *testing.T) {
	table := write(t, "bcast.txt", "# OSU MPI Broadcast Latency Test\n# Size Avg Latency(us)\n8 2\n")
	for want, args := range map[string][]string{
		"no table of measured times":  {},
		"does not say how many ranks": {table},
		"one for each":                {table, "--ranks", "2,4"},
	} {
		if o := execute(t, append([]string{"calibrate"}, args...)...); o.code != 2 || !strings.Contains(o.err, want) {
			t.Errorf("%q: %+v", args, o)
		}
	}
}

func TestRunTakesAPlatform(t *testing.T) {
	xml := write(t, "ring.xml", "<platform>\n<cluster topology='TORUS' topo_parameters='5' radical='0-4' bw='1GBps' lat='0s' bb_lat='1us'/></platform>")
	o := execute(t, "run", xml, "-p", "workload.collective=pingpong", "-p", "workload.size=984")
	if o.code != 0 || !strings.Contains(o.out, " 2 µs") || !strings.Contains(o.err, "ring.xml:2:1: warning: bb_lat") {
		t.Errorf("%+v", o)
	}
}
