package collective

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

//go:generate go test -run TestAlgorithmsPage -update

var update = flag.Bool("update", false, "write the catalogue into docs/algorithms.md")

const marker = "<!-- From here on, generated from the catalogue by `go generate ./engine/workload/collective`. Do not edit. -->\n"

func TestAlgorithmsPage(t *testing.T) {
	const path = "../../../docs/algorithms.md"
	got, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	prose, _, _ := strings.Cut(string(got), marker)
	want := prose + marker + cataloguePage()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if string(got) != want {
		t.Errorf("%s is out of date: run go generate ./engine/workload/collective", path)
	}
}

func cataloguePage() string {
	page := "\n## Catalogue\n\nCosts are leading terms: " + CostLegend + ".\nA library's name has the cost of its pattern. The libraries' sources are:\n\n"
	for _, library := range libraries()[1:] {
		page += fmt.Sprintf("- `%s:` %s\n", library.Prefix, library.Source)
	}
	for _, collective := range Collectives() {
		patterns, names, even := "", "", string(schedule.Collective(collective).Even())
		var shared []string
		for _, a := range Algorithms(collective) {
			if same, err := Lookup(even, a.Name); even != collective && a.Library == "" && err == nil && same.Library == "" {
				shared = append(shared, nameCell(Algorithm{Name: a.Name, Default: a.Default}))
			} else if a.Library == "" {
				patterns += tableRow(nameCell(a), helpCell(a), a.Cost, knobsCell(a.Knobs), a.Source)
			} else {
				names += tableRow(nameCell(a), cmp.Or(a.Pattern, "a selector"), helpCell(a), knobsCell(a.Knobs))
			}
		}
		page += "\n### " + collective + "\n"
		if shared != nil {
			page += "\nAs in " + even + ": " + strings.Join(shared, ", ") + ".\n"
		}
		if patterns != "" {
			page += "\n| Pattern | What it does | Cost | Knobs | Source |\n|---|---|---|---|---|\n" + patterns
		}
		if names != "" {
			page += "\n| Library's name | Pattern | Its form | Knobs |\n|---|---|---|---|\n" + names
		}
	}
	return page
}

func tableRow(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func nameCell(a Algorithm) string {
	cell := "`" + strings.Join(append([]string{a.Name}, a.Aliases...), "`, `") + "`"
	if a.Default {
		cell += " (default)"
	}
	return cell
}

func helpCell(a Algorithm) string {
	if a.Needs != "" {
		return a.Help + ". Needs " + a.Needs
	}
	return a.Help
}

func knobsCell(k Knobs) string {
	var names []string
	for i, has := range []bool{k.Radix, k.Segment, k.Window, k.Memory, k.Levels} {
		if has {
			names = append(names, []string{"radix", "segment", "window", "memory", "in_node, between_nodes"}[i])
		}
	}
	return strings.Join(names, ", ")
}
