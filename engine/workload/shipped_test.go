package workload_test

import (
	"encoding/csv"
	"errors"
	"io/fs"
	"math"
	"os"
	"path"
	"strconv"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/engine/support/reftest"
)

// shippedFile is a parameter file that comes with SST/macro, and that sstmac runs.
type shippedFile struct {
	path      string
	arguments []string // of sstmac
	seconds   float64  // as it prints them; 0 if its runs differ
}

func shippedFiles(t *testing.T) (files []shippedFile) {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(reftest.Read(t, "sst-macro", "more", "shipped.csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	const pathColumn, runsColumn, secondsColumn, argumentsColumn = 0, 1, 6, 9
	for _, row := range rows[1:] {
		if strings.HasPrefix(row[runsColumn], "yes") {
			seconds, _ := strconv.ParseFloat(row[secondsColumn], 64)
			files = append(files, shippedFile{row[pathColumn], strings.Fields(row[argumentsColumn]), seconds})
		}
	}
	return files
}

// searchPath opens a file in the first folder that has it.
type searchPath []string

func (folders searchPath) Open(name string) (file fs.File, err error) {
	for _, folder := range folders {
		if file, err = os.Open(path.Join(folder, name)); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return file, err
}

// source returns the experiment that sstmac ran, and false if one of its files is not in folders.
func (f shippedFile) source(folders searchPath) (src config.Source, found bool) {
	src = config.Source{Name: f.path, FS: folders}
	for i := 1; i < len(f.arguments); i += 2 {
		if f.arguments[i-1] == "-p" {
			src.Overrides = append(src.Overrides, f.arguments[i])
		} else if _, err := input.Read(folders, f.arguments[i]); err != nil {
			return src, false
		} else {
			src.Text += "include " + f.arguments[i] + "\n"
		}
	}
	return src, true
}

// differing gives, for each file whose time is not SST/macro's, how far off the manual's page of differences says that it may be.
var differing = map[string]float64{
	// LogP's hop counts.
	"stat_hotspot_dfly.ini": 0.01, "test_ping_all_dragonfly.ini": 0.01, "test_ping_all_dragonfly_minimal.ini": 0.01,
	"test_ping_all_cascade_macrels.ini": 0.01, "test_ping_all_dragonfly_plus.ini": 0.04,
	"test_ping_all_fattree2.ini": 0.2, "test_ping_all_fattree_tapered.ini": 0.2, "test_ping_all_file.ini": 0.1, "test_ping_all_port_channel.ini": 0.1,
	// Random numbers.
	"test_allocation_random.ini": 0.1, "test_allocation_random_smp.ini": 0.1, "test_ping_all_random_macrels.ini": 0.51,
	"test_ping_all_dragonfly_par.ini": 0.1, "test_ping_all_dragonfly_par_alltoall.ini": 0.1, "test_ping_all_dragonfly_par_small.ini": 0.1,
	"test_ping_all_dragonfly_par_single.ini": 0.1, "test_ping_all_dragonfly_par_single2.ini": 0.1,
	"test_ping_all_dragonfly_plus_par.ini": 0.1, "test_ping_all_dragonfly_plus_par_small.ini": 0.1,
	"test_ping_all_dragonfly_ugal.ini": 0.1, "test_ping_all_dragonfly_valiant.ini": 0.1, "test_ping_all_hypercube_par.ini": 0.1,

	"test_direct_alltoall.ini": 0.19, "test_bruck_alltoall.ini": 0.0001, "test_ping_pong_snappr.ini": 0.0001,
}

// The reference data hold only some of the files. SSTMACRO_SOURCE names a checkout of SST/macro 16.0.0, for all of them.
func TestShippedFiles(t *testing.T) {
	checkout := os.Getenv("SSTMACRO_SOURCE")
	var tried, loaded, builtIn, same int
	for _, f := range shippedFiles(t) {
		folders := searchPath{reftest.Path(t, "sst-macro", "inis")}
		if checkout != "" {
			folders = searchPath{path.Join(checkout, path.Dir(f.path)), path.Join(checkout, "configurations"), path.Join(checkout, "tests")}
		}
		src, found := f.source(folders)
		if !found {
			continue
		}
		tried++
		x, err := prepareShipped(src)
		if err != nil {
			t.Logf("%s is refused: %v", f.path, err)
			continue
		}
		if loaded++; x.Workload.Substitute {
			continue
		}
		builtIn++
		r, err := x.Run(t.Context(), engine.Options{})
		if err != nil {
			t.Errorf("%s: %v", f.path, err)
			continue
		}
		const printed = 1e-8
		off, sleeps := math.Abs(r.Summary.Seconds-f.seconds), math.Floor(f.seconds) // mpi_ping_all's would hide any difference
		switch allowed, explained := differing[path.Base(f.path)]; {
		case off <= printed:
			same++
		case f.seconds != 0 && (!explained || off > allowed*(f.seconds-sleeps)):
			t.Errorf("%s takes %.8f s, and %.8f s in SST/macro: %.2g%% off", f.path, r.Summary.Seconds, f.seconds, 100*off/(f.seconds-sleeps))
		}
	}
	t.Logf("Of %d files that sstmac runs, %d load. The applications of %d are built in, and %d of those give its time.", tried, loaded, builtIn, same)
	if least := leastShipped[checkout != ""]; loaded < least.loaded || same < least.same {
		t.Errorf("fewer than the %d that loaded, or the %d that gave the time", least.loaded, least.same)
	}
}

// leastShipped holds the counts that have been reached, without a checkout and with one.
var leastShipped = map[bool]struct{ loaded, same int }{false: {20, 14}, true: {116, 41}}

func prepareShipped(src config.Source) (*engine.Experiment, error) {
	cfg, found := config.Load(src)
	if cfg == nil {
		return nil, diag.FirstError(found)
	}
	return engine.Prepare(cfg)
}
