package engine_test

import (
	"context"
	"fmt"
	"log"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/config"
)

func ExampleRun() {
	cfg, err := config.Parse(`
topology.geometry = [8,8]
workload {
  collective = bcast
  algorithm = knomial
  size = 1KiB
}`)
	if err != nil {
		log.Fatal(err)
	}
	for _, radix := range []string{"2", "8"} {
		variant, err := cfg.With("workload.radix=" + radix)
		if err != nil {
			log.Fatal(err)
		}
		r, err := engine.Run(context.Background(), variant, engine.Options{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("radix %s: %d messages in %.2f µs\n", radix, r.Summary.Messages, r.Summary.Seconds*1e6)
	}
	// Output:
	// radix 2: 63 messages in 9.87 µs
	// radix 8: 63 messages in 8.35 µs
}

func ExampleExperiment_Explain() {
	cfg, err := config.Parse(`
switch.link.latency = 300ns
topology.geometry = [16]
workload.collective = barrier`)
	if err != nil {
		log.Fatal(err)
	}
	x, err := engine.Prepare(cfg)
	if err != nil {
		log.Fatal(err)
	}
	_, report, err := x.Explain(context.Background(), engine.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, cause := range report.Causes {
		fmt.Printf("%s: %.1f µs\n", cause.Key, cause.Seconds*1e6)
	}
	fmt.Println(report.Sentences[0])
	// Output:
	// switch.link.latency: 5.7 µs
	// node.nic.injection.latency: 2.0 µs
	// mpi.receive_overhead: 0.8 µs
	// mpi.send_overhead: 0.8 µs
	// mpi.peer_overhead: 0.4 µs
	// This run is bound by latency: 79% of the critical path, with 58% for switch.link.latency alone.
}
