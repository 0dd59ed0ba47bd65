package config

import (
	"path"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
)

// stockIncludes are the configs that SST/macro 16 installs, less ".ini". Its users include them without having them at hand.
const stockIncludes = `cascade_amm4 debug deepthought default dragonfly edison_amm edison_amm1 edison_amm1_sculpin edison_amm2 edison_amm3
	edison_amm4 exa1_macrels exa1_pisces exa2_macrels exa2_pisces exa_3dt exa_cascade exa_mini_top ftq hopper_amm hopper_amm1
	hopper_amm1_macrels hopper_amm2 hopper_amm2_macrels hopper_amm3 hopper_amm3_macrels hopper_amm4 hopper_branched hopper_pisces
	infinite macrels mpi_coverage mpi_only_coverage mpi_stats mpi_test_all opa24_amm3 otf2_trace_replay parsedumpi pisces
	small_torus small_torus_macrels smp_mpi_test smp_pisces`

// adviseOnStock says where to find a missing include, if it is one of SST/macro's own.
func adviseOnStock(d *diag.Diagnostic) *diag.Diagnostic {
	if stem, isConfig := strings.CutSuffix(path.Base(d.MissingFile), ".ini"); isConfig && slices.Contains(strings.Fields(stockIncludes), stem) {
		d.Advise("it comes with SST/macro, whose installation keeps it in include/sstmac/configurations: add the file, or give that folder to -I")
	}
	return d
}
