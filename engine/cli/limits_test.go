package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// withSettings turns "run a=1 b=2" into a command line.
func withSettings(line string) (args []string) {
	for word := range strings.SplitSeq(line, " ") {
		if strings.Contains(word, "=") && !strings.HasPrefix(word, "--") {
			args = append(args, "-p")
		}
		args = append(args, word)
	}
	return args
}

func TestPastALimitTheRefusalGivesItsNumber(t *testing.T) {
	huge := write(t, "huge", "")
	if err := os.Truncate(huge, 256<<20+1); err != nil {
		t.Fatal(err)
	}
	chain := t.TempDir()
	for i := range 40 {
		write(t, filepath.Join(chain, fmt.Sprint(i)), fmt.Sprintln("include", i+1))
	}
	const pipeline = "run workload.collective=bcast workload.algorithm=ompi:pipeline workload.segment=1 "
	for _, c := range [][2]string{
		{"run " + huge, "256 MiB"},
		{"run " + write(t, "long.ini", strings.Repeat("#", 1<<20+1)), "1 MiB"},
		{"run " + write(t, "deep.ini", strings.Repeat("a {\n", 33)), "32"},
		{"run " + filepath.Join(chain, "0"), "32"},
		{"run " + write(t, "deep.xml", "<platform>"+strings.Repeat("<zone>", 101)), "100"},
		{"run " + write(t, "wide.goal", "num_ranks 16777217"), "16777216"},
		{"run " + write(t, "wide.trace", "2097152 init"), "2097152"},
		{"run " + write(t, "link", "file:///toruscope.html#v1="+strings.Repeat("A", 2_000_001)), "2000000"},
		{"run workload.ranks=16777217", "16777216"},
		{"run topology.geometry=2097153", "2097152"},
		{"run topology.geometry=1000000000x1000000000x1000000000", "2097152"},
		{"run topology.name=hypercube topology.geometry=100000", "33554432"},
		{"run topology.geometry=32x32x32 switch.router.name=lash", "8192"},
		{"fabric --routes topology.geometry=21x21x21", "8192"},
		{"fabric --routes topology.geometry=8000", "1073741824"},
		{"run workload.size=1PiB", "137438953472"},
		{"run workload.repeat=1000000000", "8589934592; use fewer ranks or repeats"},
		{"run workload.sequence=1000000000x(compute\t0s)", "17179869184"},
		{pipeline + "workload.size=1MiB workload.ranks=32768", "8589934592"},
		{pipeline + "workload.size=1TiB", "16777216"},
		{"schedule workload.collective=alltoall workload.ranks=5000", "20000000"},
		{"sweep --vary=workload.size=1..1000+1 --vary=workload.root=0..250", "250000"},
	} {
		if o := execute(t, withSettings(c[0])...); o.code != 2 || o.out != "" || !strings.Contains(o.err, "limit of "+c[1]) {
			t.Errorf("%.100s: exit %d: %.300s", c[0], o.code, o.err)
		}
	}
}
