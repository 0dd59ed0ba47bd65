package config_test

import (
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
)

func TestWhatWouldRunAsSomethingElseIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"topology_geometry = [3,3]": "write topology.geometry",
		"workload.size = 65.536":    "write 65536",
		"workload.size = 1.000 B":   "write 1000",
		"workload.ranks = 1.000":    "write 1000",
		"workload.size = 1.5":       "not a whole number of bytes",
	} {
		if cfg, found := config.Load(config.Source{Text: text}); cfg != nil || len(found) != 1 || !strings.Contains(found[0].Error(), want) {
			t.Errorf("%s: %v", text, found)
		}
	}
	cfg, found := config.Load(config.Source{Text: "topology_geometry = [3,3]\ntopology.geometry = [2]\nworkload.size = 65.536KB"})
	if diag.FirstError(found) != nil || len(found) != 1 || cfg.Workload.Size != 65536 {
		t.Errorf("with the modern key too: %v", found)
	}
}
