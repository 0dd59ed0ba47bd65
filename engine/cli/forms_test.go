package cli_test

import (
	"os"
	"strings"
	"testing"
)

// form is a way in which people save or type a file.
type form func(text string) string

func swap(pairs ...string) form { return strings.NewReplacer(pairs...).Replace }

func above(lines string) form { return func(text string) string { return lines + text } }

func utf16(text string) string {
	data := []byte{0xff, 0xfe}
	for _, r := range text {
		data = append(data, byte(r), byte(r>>8))
	}
	return string(data)
}

func saved() []form {
	return []form{utf16, above("\ufeff"), strings.TrimSpace, swap("\n", "\r\n"), swap("\n", "\n \n"), swap(" ", "\u00a0")}
}

func edited() []form {
	return []form{swap(" ", "\t"), swap("\n", "\n\t"), swap("\n", " # note 3\n"), swap("\n", " ; note 3\n"), above("; note\n"), above("# note\n")}
}

func tabulated() []form {
	return []form{swap(",", ";"), swap(",", "\t"), swap("\n", "\n,,\n"), above("Results, March\n\n"), above("srun: job 12 queued\n"), strings.ToUpper}
}

const (
	twoSwitches = `switchguid=0xa0
Switch 4 "A"
[1] "n1"[1]
[2] "B"[2]

switchguid=0xb0
Switch 4 "B"
[1] "n2"[1]

Hca 1 "n1"
Hca 1 "n2"
`
	pingGOAL = "num_ranks 2\nrank 0 {\nl1: send 8b to 1 tag 0\n}\nrank 1 {\nl1: recv 8b from 0 tag 0\n}\n"
	trace    = "0 init\n0 bcast 4096 0 6\n0 send 1 3 100 1\n1 init\n1 bcast 4096 0 6\n1 recv 0 3 100 1\n"
	osuTable = `# OSU MPI Broadcast Latency Test v7.3
# Size       Avg Latency(us)   Min Latency(us)   Max Latency(us)
8                       6.21              3.58              8.65
1024                    7.13              3.51              9.54
`
)

func TestEveryReaderTakesFilesAsPeopleSaveThem(t *testing.T) {
	const compare = "calibrate FILE --ranks 4 --nodes 4 --collective bcast --fit none"
	for name, c := range map[string]struct {
		command, text string
		forms         []form
	}{
		"config": {"run FILE", "topology.geometry = [3,2]\nworkload {\ncollective = bcast\nsize = 4096\n}\n", append(edited(),
			strings.ToUpper, swap("\n", ";note\n"), swap(" {", "\n{"), swap("[3,2]", "3 × 2", "bcast", `"MPI_Bcast"`, "4096", "4 KiB"))},
		"platform": {"run FILE", `<platform version="4.1">
<cluster id="c" topology="TORUS" topo_parameters="3,2" prefix="n" suffix="" radical="0-5" speed="1Gf" bw="1TBps" lat="2us"/>
</platform>
`, []form{swap("3,2", "[3 2]"), swap("3,2", "3 × 2", "1TBps", "8 Tbps", "2us", "2 µs", "TORUS", "torus"), swap(`"`, "'")}},
		"GOAL":    {"run FILE", pingGOAL, append(edited(), strings.ToUpper, swap(" {", "\n{"))},
		"trace":   {"run FILE", trace, append(edited(), strings.ToUpper, swap("bcast", "broadcast"), swap("bcast", "MPI_Bcast", "send", "MPI_Send"))},
		"cabling": {"fabric FILE --routes", twoSwitches, edited()},
		"OSU":     {compare, osuTable, append(edited(), swap("       ", "\t"), swap("  ", "\t"), swap("\n8", "\n[n1:12] mca: open\n8"))},
		"CSV":     {compare, "bytes,avg_us\n8,1.5\n1024,2.5\n", append(edited(), append(tabulated(), swap(",", ";", ".", ","))...)},
		"sweep": {"sweep merge FILE", run(t, "sweep", "--sizes", "8,16", "-p", "workload.ranks=2", "-p", "workload.algorithm=knomial", "-p", "workload.radix=2", "--format", "csv"),
			append(tabulated()[:5], swap(",", "; ", "e-0", "E-0"), swap("seconds", "Seconds", ",2,", ",2.0,"))},
	} {
		file := write(t, "file.txt", c.text)
		args := strings.Fields(c.command)
		for i := range args {
			args[i] = strings.Replace(args[i], "FILE", file, 1)
		}
		want := execute(t, args...)
		if want.code != 0 || want.err != "" && name != "platform" { // which says how its links are shared
			t.Fatalf("%s: %+v", name, want)
		}
		for _, reshape := range append(saved(), c.forms...) {
			write(t, file, reshape(c.text))
			if got := execute(t, args...); got != want {
				t.Errorf("%s: %q gives %+v, not\n%+v", name, reshape(c.text), got, want)
			}
		}
	}
}

func TestATraceIndexStandsForItsWorkload(t *testing.T) {
	t.Chdir(t.TempDir())
	first, second, _ := strings.Cut(trace, "1 init\n")
	for name, text := range map[string]string{"index": "ran/here/0.txt\nran/here/1.txt\n", "0.txt": first, "1.txt": second, "all": trace} {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, want := run(t, "run", "index"), run(t, "run", "-p", "workload.file=all"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if o := execute(t, "fabric", "index"); o.code != 2 || !strings.Contains(o.err, "not cabling") {
		t.Errorf("a workload passes for a fabric: %+v", o)
	}
}

func TestAFileReplacesAPresetsWorkloadWithoutWarnings(t *testing.T) {
	if o := execute(t, "run", write(t, "a.goal", pingGOAL), "--preset", "bcast-tree"); o.code != 0 || o.err != "" {
		t.Errorf("got %+v", o)
	}
}
