package measured

import (
	"os"
	"strings"
	"testing"
)

func sample(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestFilesAsTheToolsWriteThem(t *testing.T) {
	for name, want := range map[string]string{
		"imb-barrier.txt": "barrier// 8r 0n 0B of 8 0:5(4.5-5.5)",
		"imb-processes.txt": "allreduce// 2r 0n 0B of 8 8:2(1.8-2.2) 1024:3(2.7-3.3); allreduce// 4r 0n 0B of 8 8:4(3.6-4.4) 1024:6(5.4-6.6); " +
			"allreduce// 8r 0n 0B of 8 8:6(5.4-6.6) 1024:9(8.1-9.9)",
		"nccl-groups.txt":    "allreduce// 8r 2n 4B in 4 groups device whole slowest 1024:20 1048576:90",
		"nccl-split-row.txt": "allreduce// 4r 2n 4B device whole slowest 1024:21 2048:22 4096:24",
		"nccl-with-sendrecv.txt": "alltoall// 2r 2n 4B device whole slowest 1024:20 65536:30; " +
			"sendrecv// 2r 2n 4B device whole slowest 1024:15 65536:21",
		"osu-bw-tail.txt":              "bandwidth// 0r 0n 1B 1000:1",
		"osu-reduce-scatter-block.txt": "reduce_scatter_block// 0r 0n 0B whole 1048576:100",
		"ucc15-total-line.txt":         "allreduce// 0r 0n 4B 131072:15(14.25-15.75) 1048576:85(80.75-89.25)",
		"decimal-comma.csv":            "// 0r 0n 0B 1024:5.5 65536:1040",
		"size-heading.csv":             "// 0r 0n 0B 8:3.2 1024:5.5 65536:40",
	} {
		if tables, notes, err := Parse(name, sample(t, name)); err != nil || brief(tables) != want || len(notes) > 0 {
			t.Errorf("%s:\n got %s, %q, %v\nwant %s", name, brief(tables), notes, err, want)
		}
	}
}

func TestTheVersionDecidesWhatASizeCounts(t *testing.T) {
	imb, ucc := sample(t, "imb-reduce-scatter.txt"), sample(t, "ucc15-alltoall.txt")
	const total = "Total time: 0.2 ms\n"
	for name, c := range map[string]struct {
		text           string
		whole, assumed bool
	}{
		"IMB of no version":     {imb, true, true},
		"IMB 2018":              {"#    Intel (R) MPI Benchmarks 2018 Update 1, MPI-1 part\n" + imb, true, false},
		"IMB 2019 Update 6":     {"#    Intel(R) MPI Benchmarks 2019 Update 6, MPI-1 part\n" + imb, false, false},
		"IMB 2021":              {"#    Intel(R) MPI Benchmarks 2021.3, MPI-1 part\n" + imb, false, false},
		"IMB's equal blocks":    {strings.Replace(imb, "Reduce_scatter", "Reduce_scatter_block", 1), false, false},
		"UCC with no total":     {ucc, false, true},
		"UCC 1.5":               {ucc + total, true, false},
		"UCC 1.6, cut short":    {strings.Replace(ucc, "Time, us", "Time, us    Bus Bandwidth, GB/s", 1), true, false},
		"UCC 1.5, scatter":      {strings.Replace(ucc, "Alltoall", "Scatter", 1) + total, true, false},
		"UCC 1.5, allgather":    {strings.Replace(ucc, "Alltoall", "Allgather", 1) + total, false, false},
		"UCC 1.4 and then 1.5":  {ucc + ucc + total, false, true},
		"UCC, a reduce-scatter": {strings.Replace(ucc, "Alltoall", "Reduce_scatter", 1) + total, true, false},
	} {
		tables, _, err := Parse(name, c.text)
		if err != nil || tables[0].Whole != c.whole || (tables[0].WholeAssumed != "") != c.assumed || len(tables[0].Rows) != 2 {
			t.Errorf("%s: %+v, %v", name, tables, err)
		}
	}
}

func TestSizeHeadings(t *testing.T) {
	for want, headings := range map[string]string{
		"4:2":    "nbytes|msglen|msg_size|MessageSize|buffer_size|size_bytes|Message length [B]|#bytes|payload_bytes|size_b",
		"4000:2": "size_kb|Size (kb)|KB|message_size_in_kB",
		"4096:2": "size_kib|Size [KiB]",
	} {
		for heading := range strings.SplitSeq(headings, "|") {
			if tables, _, err := Parse("t", heading+",avg_us\n4,2\n"); err != nil || brief(tables) != "// 0r 0n 0B "+want {
				t.Errorf("%s: %s, %v", heading, brief(tables), err)
			}
		}
	}
	for _, heading := range []string{"count", "x", "nodes"} {
		if tables, _, err := Parse("t", heading+",avg_us\n4,2\n"); err != nil || !tables[0].Sizeless || tables[0].Benchmark != "" {
			t.Errorf("%s: %+v, %v", heading, tables, err)
		}
	}
}

func TestOtherNumbersSettleADecimalMark(t *testing.T) {
	for rows, want := range map[string]string{
		"8;5,5\n16;1.040":     "8:5.5 16:1040",
		"8;5,5\n16;1,040":     "8:5.5 16:1.04",
		"8;5.5\n16;1,040":     "8:5.5 16:1040",
		"8;5.5\n16;1.040":     "8:5.5 16:1.04",
		"8;5\n16;1.040":       "8:5 16:1.04",
		"8;5\n65.536;1.040":   "8:5 65536:1040",
		"8;0,125\n16;2.040,5": "8:0.125 16:2040.5",
	} {
		if tables, _, err := Parse("t", "bytes;avg_us\n"+rows); err != nil || brief(tables) != "// 0r 0n 0B "+want {
			t.Errorf("%q: %s, %v", rows, brief(tables), err)
		}
	}
}
