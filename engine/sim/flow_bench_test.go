package sim_test

import (
	"testing"

	"github.com/toruscope/toruscope/engine/workload"
)

func BenchmarkFlow(b *testing.B) {
	const machine = "switch.name = flow\nswitch.link.bandwidth = 10GB/s\nswitch.flow.envelope = 16"
	for _, c := range [][4]string{
		{"8x8x8", "allreduce", "simgrid:lr", "1MiB"},
		{"8x8x8", "alltoall", "pairwise", "4KiB"},
		{"8x8x8", "alltoall", "simgrid:ring", "4KiB"},
		{"8x8x8", "alltoall", "linear", "4KiB"},
		{"7x6x5", "alltoall", "linear", "4KiB"},
		{"16x16x16", "allreduce", "simgrid:rdb", "64KiB"},
		{"15x15x15", "allreduce", "simgrid:rdb", "64KiB"},
		{"16x16x16", "bcast", "simgrid:binomial_tree", "1MiB"},
	} {
		b.Run(c[0]+"/"+c[1]+"/"+c[2], func(b *testing.B) {
			in := setUp(b, machine, "topology.geometry="+c[0], "workload.collective="+c[1], "workload.algorithm="+c[2], "workload.size="+c[3])
			w, err := workload.Build(in.Config, in.Machine)
			if err != nil {
				b.Fatal(err)
			}
			var messages int64
			for b.Loop() {
				out := run(b, in, w.NewProgram())
				messages += out.MPI.Messages
			}
			b.ReportMetric(float64(b.Elapsed())/float64(messages), "ns/message")
		})
	}
}
