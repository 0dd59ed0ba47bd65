package fabric_test

import (
	"context"
	"encoding/csv"
	"io/fs"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/machine/fabric"
	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/engine/support/reftest"
)

// records reads a table of the references, by column name.
func records(t *testing.T, path ...string) []map[string]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(reftest.Read(t, path...))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var all []map[string]string
	for _, row := range rows[1:] {
		record := map[string]string{}
		for i, cell := range row {
			record[rows[0][i]] = cell
		}
		all = append(all, record)
	}
	return all
}

func TestFewerLanesThanOpenSM(t *testing.T) {
	ours, theirs := 0, 0
	for _, row := range records(t, "opensm", "fabrics", "results.csv") {
		if switches, _ := strconv.Atoi(row["switches"]); switches > 100 && testing.Short() {
			continue
		}
		files := input.Files{"f": reftest.Read(t, "opensm", "fabrics", row["name"]+".topo.gz")}
		r := analyse(t, ".file = f", files)
		lanes := checkLASH(t, row["name"], r)
		if most, err := strconv.Atoi(row["lash_lanes_mesh"]); err == nil {
			if ours, theirs = ours+lanes, theirs+most; lanes > most {
				t.Errorf("%s: %d lanes, where OpenSM takes %d", row["name"], lanes, most)
			}
		}
		if isLattice := row["true_shape"] != ""; isLattice != (r.Machine.Grid != nil) {
			t.Errorf("%s: %s", row["name"], r.Shape())
		} else if isLattice && r.Switches < 200 {
			if dor := analyse(t, ".file = f; switch.router.name = dor", files); checkVerdict(t, row["name"], dor).loops() {
				t.Errorf("%s: dimension order loops", row["name"])
			}
		}
	}
	t.Logf("%d lanes in all, and OpenSM %d", ours, theirs)
	if ours == 0 || float64(ours) > 0.85*float64(theirs) {
		t.Errorf("%d lanes in all are not 15%% fewer than OpenSM's %d", ours, theirs)
	}
}

func TestVerdictsOnOpenSMTables(t *testing.T) {
	for _, row := range records(t, "opensm", "fabrics", "tables", "checks.csv") {
		name, settings := row["name"]+"."+row["engine"], ".file = f; switch.router.tables = t"
		files := input.Files{
			"f": reftest.Read(t, "opensm", "fabrics", row["name"]+".topo.gz"),
			"t": reftest.Read(t, "opensm", "fabrics", "tables", name+".opensm-lfts.dump.gz"),
		}
		if strings.HasPrefix(row["engine"], "lash") {
			if r := analyse(t, settings, files); row["lanes"] != "1" && !strings.Contains(r.Judgement(), "only if all traffic shares one lane") {
				t.Errorf("%s without its service levels: %s", name, r.Judgement())
			}
			files["sl"], settings = reftest.Read(t, "opensm", "fabrics", "tables", name+".path-sl.csv.gz"), settings+"; switch.router.path_sl = sl"
		}
		r := analyse(t, settings, files)
		a, v := checkVerdict(t, name, r), r.Verdict
		for column, got := range map[string]int64{
			"host_pairs": v.Pairs, "lanes": int64(r.Lanes), "non_shortest_paths": int64(a.longer), "total_switch_hops": v.Hops, "max_paths_per_link": v.Busiest,
		} {
			if strconv.FormatInt(got, 10) != row[column] {
				t.Errorf("%s: %s is %d, want %s", name, column, got, row[column])
			}
		}
		if r.Safe != (row["credit_loop"] == "no") {
			t.Errorf("%s: %s", name, r.Judgement())
		}
		broken := analyse(t, settings+"; .failed_switches = (1,1"+strings.Repeat(",1", len(r.Machine.Grid.Shape)-2)+")", files)
		if checkVerdict(t, name, broken).loops() && r.Safe {
			t.Errorf("%s: detours added a loop", name)
		}
	}
}

func TestRealClusters(t *testing.T) {
	for name, hosts := range map[string]int{
		"topograph-ndr.topo": 542, "sx6036-fdr10.topo": 144, "avakas.ports": 281, "plafrim.ports": 125, "plafrim2-a.ports": 96, "plafrim2-b.ports": 23,
	} {
		files := input.Files{"f": reftest.Read(t, "opensm", "real", name+".gz")}
		r := analyse(t, ".file = f", files)
		if checkLASH(t, name, r) != 1 || r.Hosts != hosts || r.Machine.Grid != nil {
			t.Errorf("%s: %d hosts. %s %s", name, r.Hosts, r.Shape(), r.Judgement())
		}
		if cluster, _, _ := strings.Cut(name, "."); cluster == "avakas" || cluster == "plafrim" {
			files["t"] = reftest.Read(t, "opensm", "real", cluster+".ibroute.gz")
			checkVerdict(t, name, analyse(t, ".file = f; switch.router.tables = t", files))
		}
	}
}

func TestTimesOfSSTMacro(t *testing.T) {
	cases := 0
	for _, row := range records(t, "sst-macro", "times.csv") {
		if strings.Contains(row["config"], "torus") {
			continue
		}
		cases++
		files := input.Files{"g.goal": reftest.Read(t, "sst-macro", row["goal"])}
		r, err := engine.Run(context.Background(), load(t, reftest.Read(t, "sst-macro", row["config"])+"\nworkload.file = g.goal", files), engine.Options{})
		if err != nil {
			t.Fatalf("%s: %v", row["config"], err)
		}
		want, _ := strconv.ParseFloat(row["seconds"], 64)
		off, allowed := math.Abs(r.Summary.Seconds/want-1), 0.04
		if strings.Contains(row["config"], "hypercube") {
			allowed = 1e-6
		}
		if t.Logf("%s is %.2g off", row["config"], off); off > allowed {
			t.Errorf("%s: %g s, want %g s", row["config"], r.Summary.Seconds, want)
		}
	}
	if cases != 13 {
		t.Errorf("found %d cases", cases)
	}
}

func TestMachinesOfSSTMacro(t *testing.T) {
	inis := reftest.FS(t, "sst-macro", "inis")
	names, _ := fs.Glob(inis, "*.ini")
	for _, name := range names {
		cfg, found := config.Load(config.Source{Name: name, Text: reftest.Read(t, "sst-macro", "inis", name), FS: inis,
			Overrides: []string{"workload.collective=bcast", "workload.ranks=2", "workload.ppn=1"}})
		err := diag.FirstError(found)
		if err == nil {
			_, err = fabric.Build(cfg)
		}
		if err == nil {
			_, err = engine.Run(context.Background(), cfg, engine.Options{})
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	if len(names) == 0 {
		t.Error("found no files")
	}
}
