package measured

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/support/reftest"
)

// brief prints what a table knows, with times in microseconds.
func brief(tables []Table) string {
	var parts []string
	for _, t := range tables {
		s := fmt.Sprintf("%s/%s/%s %dr %dn %dB", t.Benchmark, t.Series, t.Geometry, t.Ranks, t.Nodes, t.Element)
		if t.Launched > 0 {
			s += fmt.Sprintf(" of %d", t.Launched)
		}
		if t.Groups > 0 {
			s += fmt.Sprintf(" in %d groups", t.Groups)
		}
		for i, on := range []bool{t.Device, t.Whole, t.Slowest} {
			if on {
				s += []string{" device", " whole", " slowest"}[i]
			}
		}
		for _, r := range t.Rows {
			s += fmt.Sprintf(" %d:%.6g", r.Bytes, r.Avg*1e6)
			if r.Max > 0 {
				s += fmt.Sprintf("(%.6g-%.6g)", r.Min*1e6, r.Max*1e6)
			}
		}
		parts = append(parts, s)
	}
	return strings.Join(parts, "; ")
}

const bcast = "broadcast// 0r 0n 0B 4:1.5 2048:12.25"

var layouts = map[string]struct{ text, want string }{
	"osu 5": {"\n# OSU MPI Broadcast Latency Test v5.6.3\n# Size       Avg Latency(us)\n4   1.50\n2048    12.25\n", bcast},
	"osu full, by datatype": {`# OSU MPI-CUDA Allreduce Latency Test v7.3
# Datatype: MPI_CHAR.
# Size       Avg Latency(us)   Min Latency(us)   Max Latency(us)  Iterations
1       2.00      1.00     3.00    1000
# Datatype: MPI_FLOAT.
# Size       Avg Latency(us)   Min Latency(us)   Max Latency(us)  Iterations
4       5.00      4.00     6.00    1000`, "allreduce// 0r 0n 1B device 1:2(1-3); allreduce// 0r 0n 4B device 4:5(4-6)"},
	"osu with everything": {`# OSU MPI Broadcast Latency Test
# Size  Avg Latency(us)  Validation  Transmit Size  P50 Tail Lat(us)  P90 Tail Lat(us)  P99 Tail Lat(us)
4 1.50 Pass 2 1.4 1.9 2.5
2048 12.25 Pass 1024 12 13 14`, bcast},
	"osu barrier":  {"# OSU MPI Barrier Latency Test v5.3\n# Avg Latency(us)\n     3.25\n", "barrier// 0r 0n 0B 0:3.25"},
	"osu alltoall": {"# OSU MPI All-to-All Personalized Exchange Latency Test v7.2\n# Size Avg Latency(us)\n1 2\n", "alltoall// 0r 0n 0B 1:2"},
	"osu latency and bandwidth": {`# OSU MPI Latency Test v5.6.2
# Size          Latency (us)
0    1.00
# OSU MPI Bandwidth Test v5.6.2
# Size      Bandwidth (MB/s)
1000   500.00`, "pingpong// 0r 0n 0B 0:1; bandwidth// 0r 0n 0B 1000:2"},
	"launcher noise": {`srun: job 4711 queued and waiting for resources
[1,0]<stdout>:# OSU MPI Broadcast Latency Test v5.6.3
 0: # Size       Avg Latency(us)
[0] 4   1.50
[node7:1234] 3 more processes have sent help message help-mpi-btl.txt
3 more processes have sent help message
2027-01-02 07:00:01 the maximum message size and time were not set
--------------------------------------------------------------------------

2048 12.25`, bcast},
	"osu in a spreadsheet": {"# OSU MPI Broadcast Latency Test;\n;\n# Size;Avg Latency(us)\n4;1,5\n;\n2.048;12,25\n", bcast},
	"markdown":             {"| Collective | Size (KiB) | Time (ms) |\n|---|---|---|\n| bcast | 0.5 | 0.002 |\n", "bcast// 0r 0n 0B 512:2"},
	"markdown, with titles": {"## MPI_Allreduce\n### 8 nodes\n| **Size** | **Latency**<br>(µs) |\n|:--|--:|\n| `4` | **1.5** |\n" +
		"## `osu_bcast`\n\nbytes | avg\\_us\n--- | ---\n2 KiB | 3\n## Others\n> | # Size | us |\n> | 8 | 2 |\n",
		"allreduce// 0r 0n 0B 4:1.5; bcast// 0r 0n 0B 2048:3; // 0r 0n 0B 8:2"},
	"osu one-sided": {"# OSU MPI_Put Latency Test v7.3\n# Size Latency (us)\n1 2\n", "mpi_put// 0r 0n 0B 1:2"},
	"osu non-blocking": {"# OSU MPI Non-blocking Broadcast Latency Test\n# Size Overall(us) Pure Comm.(us) Overlap(%)\n1 5 2 9\n",
		"non-blocking broadcast/Overall(us)/ 0r 0n 0B 1:5; non-blocking broadcast/Pure Comm.(us)/ 0r 0n 0B 1:2"},
	"imb in groups": {`# Benchmarking Multi-PingPong
# ( 2 groups of 2 processes each running simultaneous )
# Group  0:     0    1
#bytes #repetitions t_min[usec] t_max[usec] t_avg[usec] Mbytes/sec
8 1000 1.00 3.00 2.00 2.67`, "multi-pingpong// 4r 0n 0B in 2 groups 8:2(1-3)"},
	"nccl-tests, blank operation and logs": {`# size count type redop time algbw busbw error time algbw busbw error
64 8 float 21.5 0.1 0.1 0e+00n1:7:7 [0] NCCL INFO comm 0x55 rank 0 nranks 3
20.0 0.1 0.1 0e+00
128 16 float sum[1700000000.1] [n1:7:0] UCX WARN something
n1:7:7 [0] NCCL INFO 2 coll channels
1.2e+03 0.1 0.1 N/A 20.0 0.1 0.1 N/A`, "// 0r 0n 4B device whole slowest 64:21.5 128:1200"},
	"ucc_perftest": {`Collective:             Allgather
Memory type:            cuda
Datatype:               float32
Warmup:
  small                 100

       Count        Size                Time, us                           Bandwidth, GB/s
                                 avg         min         max         avg         max         min
         128         512        5.00        4.00        6.00        0.10        0.12        N/A`, "allgather// 0r 0n 4B device 512:5(4-6)"},
	"ucc_perftest barrier": {"Collective: Barrier\n Count Size Time, us\n avg min max\n N/A N/A 5.00 4.00 6.00", "barrier// 0r 0n 0B 0:5(4-6)"},
	"nccl-tests": {`# Collective test starting: all_gather_perf
# nThread 1 nGpus 1 minBytes 8 maxBytes 1024 step: 2(factor) warmup iters: 1 iters: 20
# Using devices
#  Rank  0 Group  0 Pid  11 on  a device  0 [0x07] GPU
#  Rank  1 Group  0 Pid  12 on  a device  1 [0x0a] GPU
#  Rank  2 Group  0 Pid  11 on  b device  0 [0x07] GPU
#                                                              out-of-place                       in-place
#       size         count      type   redop    root     time   algbw   busbw #wrong     time   algbw   busbw #wrong
#        (B)    (elements)                               (us)  (GB/s)  (GB/s)            (us)  (GB/s)  (GB/s)
           0             0     float    none      -1     0.15    0.00    0.00      0     0.14    0.00    0.00      0
a:11:11 [0] NCCL INFO comm 0x55 rank 0 nranks 3
         768            64     float    none      -1    21.50    0.04    0.02      0    20.00    0.04    0.03    N/A
# Avg bus bandwidth    : 0.02`, "allgather// 3r 2n 4B device whole slowest 768:21.5"},
	"csv":             {"Run of Tuesday\n\n\"Message size\",\"Latency [µs]\",note\n4,1.5,\"a, b\"\n\"2,048\",12.25,\n", "// 0r 0n 0B 4:1.5 2048:12.25"},
	"csv, units late": {"size\ttime\n4 B\t1500ns\n2 KiB\t12.25 us\n", "// 0r 0n 0B 4:1.5 2048:12.25"},
	"csv of series": {"shape,collective,series,bytes,median_us,min_us,p90_us\n2x2,bcast,a,4,2,1,3\n2x2,bcast,b,4,5,1,7\n2x2,bcast,a,8,3,1,4\n",
		"bcast/a/2x2 0r 0n 0B 4:2 8:3; bcast/b/2x2 0r 0n 0B 4:5"},
	"csv of columns": {"bytes,imb_pingpong_us,other_us\n1,2,3\n", "pingpong/imb_pingpong_us/ 0r 0n 0B 1:2; /other_us/ 0r 0n 0B 1:3"},
	"csv, long form": {"benchmark,nodes,ppn,bytes,value,unit\nosu_bw,2,1,1000,500,MB/s\nosu_allreduce,2,32,4,3,us\n",
		"bandwidth// 2r 2n 0B 1000:2; allreduce// 64r 2n 0B 4:3"},
	"our own csv": {"workload.size,seconds,avg_seconds,min_seconds\n8,3e-6,2e-6,1e-6\n", "// 0r 0n 0B 8:2(1-3)"},
}

func TestLayouts(t *testing.T) {
	for name, c := range layouts {
		tables, _, err := Parse("t", c.text)
		if got := brief(tables); err != nil || got != c.want || !Detect(c.text) {
			t.Errorf("%s:\n got %s, %v\nwant %s", name, got, err, c.want)
		}
	}
}

func TestBadTablesNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"4 1.5\n8 1.6\n":                                  "t: found no table",
		"# Size Avg Latency(us)\n":                        "t:1:1: these headings have no rows",
		"# Size Avg Latency(us) Min Latency(us)\n4 1.5\n": "t:2:1: this row has 2 of the table's 3 columns",
		"# Size Avg Latency(us)\n4 1.5[node1:12] x\n":     "t:2:1: other output has run into this row",
		"size,us\n4,1.5O\n":                               "t:2:1: under \"us\"",
		"size;us\n4;1,5\n8;2.5\n16;1.040\n":               "t:4:1: under \"us\", 1.040 is ambiguous",
		"# Size Avg Latency(us)\n4 -1.5\n":                "negative",
		"size;time (us)\n4;1,234\n":                       "ambiguous",
		"size,time (us)\n4,1,5\n":                         "ambiguous",
		"size,time\n4,1.5\n":                              "has no unit",
		"size,us\n" + strings.Repeat("1,1\n", MaxRows+1):  "limit of 100000",
	} {
		if _, _, err := Parse("t", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q: got %v, want %q", text, err, want)
		}
	}
}

func TestRowsThatAreLeftOutAreNamed(t *testing.T) {
	const untimed, broken = "Left out of t for want of a time: ", "Left out of t as cut short or broken by other output: "
	for text, want := range map[string]string{
		"# Size Avg Latency(us)\n4 1.5\n8 nan\n16 0.00\n32 2\n":                      untimed + "2 rows, from line 3.",
		"bytes,avg_us\n4,\n8,2\n16,timeout\n":                                        untimed + "2 rows, from line 2.",
		"bytes,ring (us),tree (us)\n4,1,\n8,,2\n16,,\n":                              untimed + "1 row, from line 4.",
		"#bytes #repetitions t_avg[usec]\n4 10 2\n8 out-of-mem.; needed X= 1.001 GB": untimed + "1 row, from line 3.",
		"# Size Avg Latency(us)\n4 1.5[n1:12] mca: open\n8 2\n16":                    broken + "2 rows, from line 2.",
		"# size count type time busbw\n4 1 float\n8 2 float 3.0 1\n":                 broken + "1 row, from line 2.",
	} {
		if _, notes, err := Parse("t", text); err != nil || len(notes) != 1 || notes[0] != want {
			t.Errorf("%q: %q and %v, want %s", text, notes, err, want)
		}
	}
}

func TestOtherFilesAreNotDetected(t *testing.T) {
	for _, text := range []string{"workload.size = 1MiB # time\n", "# the time grows with the size of a message\n", "num_ranks 4\n"} {
		if Detect(text) {
			t.Errorf("%q is taken for a table", text)
		}
	}
}

func TestPublishedTables(t *testing.T) {
	for file, want := range map[string][2]int{
		"ucc-pr936-bcast-before.txt": {1, 21},
		"fugaku-p2p.csv":             {3, 72},
		"fugaku-2x2x2.csv":           {24, 225},
	} {
		tables, _, err := Parse(file, reftest.Read(t, "collectives", "measured", file))
		rows := 0
		for _, table := range tables {
			rows += len(table.Rows)
		}
		if err != nil || [2]int{len(tables), rows} != want {
			t.Errorf("%s: %d tables, %d rows, %v; want %v", file, len(tables), rows, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range layouts {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		tables, _, err := Parse("t", text)
		if err == nil && len(tables) == 0 {
			t.Error("neither tables nor an error")
		}
		for _, table := range tables {
			for _, r := range table.Rows {
				if r.Bytes < 0 || !(r.Avg > 0 || r.Max > 0) || r.Min < 0 {
					t.Errorf("row %+v", r)
				}
			}
		}
	})
}
