package cli

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/share"
)

const localPage = "http://127.0.0.1:8080/"

func linkCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "link" + experimentUsage,
		Short: "Print a link that holds an experiment and the files it needs",
		Example: "  toruscope link --preset torus-512 -p workload.radix=8\n" +
			"  toruscope link machine.ini --base https://example.org/toruscope/",
	}
	experiment := t.takeExperiment(cmd)
	base := cmd.Flags().String("base", localPage, "the `URL` of the page that is to open the link")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		src, err := experiment.source(args)
		if err != nil {
			return err
		}
		state, err := t.gather(src)
		if err != nil {
			return err
		}
		state.View, state.Pinned = experiment.link.View, experiment.link.Pinned
		link, err := share.URL(*base, state)
		if err != nil {
			return err
		}
		names := append([]string{}, slices.Sorted(maps.Keys(state.Files))...)
		if len(names) > 0 {
			t.say("The link carries these files: " + strings.Join(names, ", "))
		}
		if *base == localPage && isTerminal(t.streams.Out) {
			t.warnf("the link opens the page on this computer; give --base a public address, or have others paste it into their own copy")
		}
		if experiment.json {
			return t.printJSON(struct {
				Link  string   `json:"link"`
				Files []string `json:"files"`
			}{link, names})
		}
		t.printf("%s\n", link)
		return nil
	}
	return cmd
}

// gather returns an experiment as one text and the files that it reads.
func (t *terminal) gather(src config.Source) (share.State, error) {
	cfg, err := t.load(src)
	if err != nil {
		return share.State{}, err
	}
	text, _, err := config.Flatten(src)
	if err != nil {
		return share.State{}, err
	}
	files, err := share.Files(cfg)
	return share.State{Text: text, Files: files}, err
}
