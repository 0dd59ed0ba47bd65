package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/formats/cabling"
	"github.com/toruscope/toruscope/engine/formats/lft"
	"github.com/toruscope/toruscope/engine/machine/fabric"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/support/input"
)

func fabricCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fabric [CABLING | FILE | LINK]",
		Short: "Find the shape and faults of a fabric, route it, and check it for deadlock",
		Example: "  ibnetdiscover > cluster.topo; toruscope fabric cluster.topo\n" +
			"  toruscope fabric cluster.topo --tables opensm-lfts.dump\n" +
			"  toruscope fabric -p topology.geometry=8x8 --routing minhop",
	}
	experiment := t.takeExperiment(cmd)
	flags := cmd.Flags()
	keyOf := [][2]string{{"routing", fabric.RouterKey}, {"tables", fabric.TablesKey}, {"path-sl", fabric.LevelsKey}}
	flags.String("routing", "", "the routing `NAME`: lash, minhop, updn or dor")
	flags.String("tables", "", "check the forwarding tables in `FILE` instead")
	flags.String("path-sl", "", "the `FILE` with the service levels for those tables")
	routes := flags.Bool("routes", false, "list the route between every two switches")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(args)+len(experiment.files)+len(experiment.overrides)+len(experiment.preset) == 0 {
			return diag.Newf("no fabric is named").Advise("give the output of ibnetdiscover or iblinkinfo, a config or a --preset")
		}
		src, err := experiment.source(args)
		if err != nil {
			return err
		}
		if experiment.stoodFor == workloadFile {
			return diag.Newf("%s holds a workload, not cabling", src.Name).Advise("name the output of ibnetdiscover or iblinkinfo, or a config")
		}
		if src, err = aroundCabling(src); err != nil {
			return err
		}
		for _, pair := range keyOf {
			if value := flags.Lookup(pair[0]).Value.String(); value != "" {
				src.Overrides = append(src.Overrides, pair[1]+"="+value)
			}
		}
		cfg, err := t.load(src)
		if err != nil {
			return err
		}
		report, err := fabric.Analyse(cfg, func(m *topology.Machine) error {
			if *routes {
				return checkListable(m)
			}
			return nil
		})
		if err != nil {
			return err
		}
		return t.printAnalysis(report, experiment.json, *routes)
	}
	return cmd
}

// aroundCabling turns a source whose text is cabling into a config that names it. A file that is
// neither cabling nor a config is taken as cabling too, whose reader can say what it lacks.
func aroundCabling(src config.Source) (config.Source, error) {
	switch {
	case src.Name == "", !cabling.Detect(src.Text) && setsKeys(src):
	case lft.Detect(src.Text) && !cabling.Detect(src.Text):
		return src, diag.Newf("%s holds forwarding tables, not cabling", src.Name).Advise("name the output of ibnetdiscover or iblinkinfo, and give this file to --tables")
	default:
		name := input.PlainName(src.Name)
		src.FS, src.Text = input.Files{name: src.Text}, "topology.name = file\ntopology.file = "+name
	}
	return src, nil
}

func setsKeys(src config.Source) bool {
	return slices.ContainsFunc(config.Assignments(src.Text), func(a config.Assignment) bool { return a.Known }) ||
		slices.ContainsFunc(config.Tokens(src.Text), func(t config.Token) bool { return t.Kind == config.Keyword })
}

func (t *terminal) printAnalysis(r *fabric.Report, asJSON, routes bool) error {
	t.report(r.Warnings...)
	switch {
	case asJSON && routes:
		return t.printRoutesJSON(r)
	case asJSON:
		return t.printJSON(r.Summary())
	}
	t.printFabric(r)
	if routes {
		t.printRoutes(r)
	}
	return nil
}

func (t *terminal) printFabric(r *fabric.Report) {
	list := func(lines []string) {
		for _, line := range lines {
			t.printf("  %s\n", line)
		}
	}
	t.printf("%s\n\n%s\n", r.Size(), r.Shape())
	list(r.Damage())
	if r.Working != nil {
		t.printf("%s\n", r.Working.Explain(r.Machine))
	}
	if len(r.Findings) > 0 {
		t.printf("\nSlow links and uneven bundles:\n")
	}
	for _, f := range r.Findings {
		t.printf("  line %d: %s\n", f.Line, f.Message)
	}
	t.printf("\n%s\n", r.Judgement())
	list(r.Loop())
	if balance := r.Balance(); balance != "" {
		t.printf("%s\n", balance)
	}
	for _, note := range r.Notes {
		t.printf("%s\n", note)
	}
}
