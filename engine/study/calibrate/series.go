package calibrate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/formats/measured"
	"github.com/toruscope/toruscope/engine/support/whole"
	"github.com/toruscope/toruscope/engine/support/words"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective"
)

// series is a table with everything known that it takes to simulate it. Its Benchmark has our name for it.
type series struct {
	measured.Table
	algorithm string
	messages  float64  // a run's time is divided by this
	settings  []string // for every size
	scope     string   // of the workload that the first job runs
}

// chooseSeries reads the inputs, and returns the series that the study asks for.
func chooseSeries(cfg *config.Config, study Study, report *Report) ([]series, error) {
	var all []series
	found := map[string]bool{}
	for _, in := range study.Inputs {
		tables, untimed, err := measured.Parse(in.Name, in.Text)
		if err != nil {
			return nil, err
		}
		if len(untimed) > 0 {
			report.note("Left out of %s for want of a time: %s, from line %d.", in.Name, words.Count(len(untimed), "row"), untimed[0])
		}
		for _, t := range tables {
			algorithm, wanted := study.algorithmOf(t.Series)
			found[strings.ToLower(t.Series)] = true
			if !wanted {
				continue
			}
			t.Slowest, t.Whole = t.Slowest || study.Slowest, t.Whole || study.Whole
			s := series{Table: t, algorithm: cmp.Or(algorithm, t.Algorithm, in.Algorithm), messages: 1}
			if err := s.complete(cfg, in, report); err != nil {
				return nil, diag.From(err).At(diag.Position{File: t.File, Line: t.Line})
			}
			all = append(all, s)
		}
	}
	for _, item := range study.Series {
		if name, _, _ := strings.Cut(item, "="); !found[strings.ToLower(name)] {
			report.note("No table has a series named %q.", name)
		}
	}
	return all, nil
}

// algorithmOf says whether a series is wanted, and which algorithm the study says that it is.
func (s Study) algorithmOf(series string) (algorithm string, wanted bool) {
	for _, item := range s.Series {
		if name, algorithm, _ := strings.Cut(item, "="); strings.EqualFold(name, series) {
			return algorithm, true
		}
	}
	return "", series == "" || len(s.Series) == 0
}

func (s *series) set(key string, value any) {
	s.settings = append(s.settings, fmt.Sprintf("%s=%v", key, value))
}

// setCall sets one of the keys that say what the job runs.
func (s *series) setCall(name string, value any) { s.set(s.scope+"."+name, value) }

// complete fills in what the table does not say, from the input and then from the config.
func (s *series) complete(cfg *config.Config, in Input, report *Report) error {
	configured, scope := cfg.WorkloadOf(0)
	s.Benchmark, s.scope = cmp.Or(s.Benchmark, in.Collective), scope
	if s.Benchmark == "" && cfg.IsSet(scope+".collective") {
		s.Benchmark = configured.Collective
	}
	name, known := collective.ParseCollective(s.Benchmark)
	switch {
	case s.Benchmark == "":
		return diag.Newf("nothing says what the times%s measure", s.named()).Advise("name the collective, or choose other series")
	case known:
		s.Benchmark = name
	case s.Benchmark != measured.Bandwidth:
		return diag.Newf("the benchmark %q cannot be simulated", s.Benchmark).
			Advise("leave this table out; the ones that can are osu_bw, %s", words.Or(collective.Collectives()))
	}
	for _, name := range []string{"file", "sequence"} {
		if cfg.IsSet(scope + "." + name) {
			s.setCall(name, `""`)
		}
	}
	s.setCall("repeat", 1)
	s.setCall("root", 0)
	if s.PointToPoint() {
		s.pointToPoint(in)
	} else if err := s.collective(cfg, in, report); err != nil {
		return err
	}
	s.set("workload.ranks", s.Ranks)
	s.set("workload.ppn", whole.CeilDiv(s.Ranks, s.Nodes))
	return nil
}

func (s *series) named() string {
	if s.Series == "" {
		return ""
	}
	return fmt.Sprintf(" of %q", s.Series)
}

// pointToPoint takes two ranks to be on two nodes, unless it is said of exactly two ranks that they share one.
func (s *series) pointToPoint(in Input) {
	if s.Nodes != 1 && (in.Ranks != 2 || in.Nodes != 1) {
		s.Nodes = 2
	} else {
		s.Nodes = 1
	}
	s.Ranks, s.Slowest, s.Whole, s.algorithm, s.messages = 2, true, false, "", 2
	if s.Benchmark == measured.Bandwidth {
		s.messages = window
	}
	s.setCall("collective", measured.PingPong)
	s.setCall("algorithm", "default")
	s.setCall("element_size", "auto")
}

func (s *series) collective(cfg *config.Config, in Input, report *Report) error {
	if err := s.place(cfg, in, report); err != nil {
		return err
	}
	s.setCall("collective", s.Benchmark)
	s.algorithm = cmp.Or(s.algorithm, s.Series)
	if s.algorithm == "" {
		s.algorithm = cfg.Text(s.scope + ".algorithm")
		if _, err := collective.Lookup(s.Benchmark, s.algorithm); err != nil || s.algorithm == "" {
			usual, _ := collective.Lookup(s.Benchmark, "") // every collective has one
			s.algorithm = usual.Name
			report.note("Nothing says which %s algorithm was measured, so %s is assumed. Name the library's own, such as ompi:default.", s.Benchmark, s.algorithm)
		}
	}
	if _, err := collective.Lookup(s.Benchmark, s.algorithm); err != nil && s.algorithm == s.Series {
		return diag.Newf("the series %q is not the name of a known %s algorithm", s.Series, s.Benchmark).
			Advise("list the series to use, each as NAME=ALGORITHM")
	}
	s.setCall("algorithm", s.algorithm)
	if s.Radix != "" && s.Radix != "0" {
		s.setCall("radix", s.Radix)
	}
	if s.Element > 0 {
		s.setCall("element_size", int64(s.Element))
	}
	if s.Device {
		s.setCall("memory", "cuda")
	}
	s.Whole = s.Whole && !slices.Contains([]string{"allreduce", "bcast", "reduce", "barrier"}, s.Benchmark)
	return nil
}

// place settles the ranks and the nodes.
func (s *series) place(cfg *config.Config, in Input, report *Report) error {
	if s.Ranks == 0 && s.Nodes == 0 {
		s.Ranks, s.Nodes = in.Ranks, in.Nodes
	}
	if s.Geometry != "" {
		s.set("topology.geometry", s.Geometry)
		shaped, err := cfg.With("topology.geometry=" + s.Geometry)
		if err != nil {
			return diag.Newf("%q is not a geometry", s.Geometry).Advise("write one such as 8x8x8")
		}
		s.Nodes = cmp.Or(s.Nodes, whole.Product(shaped.Topology.Geometry)*shaped.Topology.Concentration)
	}
	perNode := max(cfg.Workload.PPN, 1)
	s.Ranks = cmp.Or(s.Ranks, in.Ranks, s.Nodes*perNode, cfg.Workload.Ranks)
	if s.Ranks <= 0 {
		return diag.Newf("this table does not say how many ranks ran").Advise("give the numbers of ranks and nodes")
	}
	s.Nodes = cmp.Or(s.Nodes, in.Nodes)
	if s.Nodes == 0 {
		s.Nodes = whole.CeilDiv(s.Ranks, perNode)
		if perNode == 1 && s.Ranks != cfg.Workload.Ranks {
			report.note("The number of nodes is not given, so each rank is taken to have its own.")
		}
	}
	if each := (s.Ranks + s.Nodes - 1) / max(s.Nodes, 1); s.Nodes < 1 || (s.Nodes-1)*each >= s.Ranks {
		return diag.Newf("%d ranks do not fill %d nodes evenly", s.Ranks, s.Nodes).Advise("check both numbers")
	}
	return nil
}

// blockAt returns the workload's size for a size in the table.
func (s *series) blockAt(size units.Bytes) units.Bytes {
	if s.Whole {
		return size / units.Bytes(s.Ranks)
	}
	return size
}

func (s *series) settingsAt(size units.Bytes) []string {
	if s.Benchmark == measured.Bandwidth {
		return append(slices.Clip(s.settings), s.scope+".file="+fmt.Sprintf(windowName, int64(size)))
	}
	return append(slices.Clip(s.settings), fmt.Sprint(s.scope, ".size=", int64(s.blockAt(size))))
}

func (s *series) title() string {
	what := strings.TrimSpace(s.Benchmark + " " + s.algorithm)
	if s.Algorithm != "" && s.Series != s.Algorithm { // the table has a name of its own for it
		return s.Series
	}
	if s.Radix != "" && s.Radix != "0" {
		what += " radix " + s.Radix
	}
	return fmt.Sprintf("%s, %s on %s", what, words.Count(s.Ranks, "rank"), cmp.Or(s.Geometry, words.Count(s.Nodes, "node")))
}
