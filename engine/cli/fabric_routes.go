package cli

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/machine/fabric"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// The limits of --routes, which prints the square of the switches, times a route's length.
const (
	maxListedSwitches = 1 << 13
	maxListedHops     = 1 << 30
)

func checkListable(m *topology.Machine) error {
	working := m.Working()
	n, hops := len(working), 0.0
	if n > maxListedSwitches {
		return diag.Newf("the machine has %d switches, over the limit of %d for --routes", n, maxListedSwitches)
	}
	distances := m.Distances(working[n/2])
	for _, s := range working {
		if distances[s] != topology.Unreached {
			hops += float64(distances[s]) * float64(n)
		}
	}
	if hops > maxListedHops {
		return diag.Newf("the routes have about %.1g hops, over the limit of %d for --routes", hops, maxListedHops)
	}
	return nil
}

// linkTexts formats what is printed for each link once, since millions of hops may follow.
func linkTexts(m *topology.Machine, format string, name func(topology.Switch) string) (switches, links []string) {
	for s := range topology.Switch(m.Switches()) {
		switches = append(switches, name(s))
		for l := m.First[s]; l < m.First[s+1]; l++ {
			links = append(links, fmt.Sprintf(format, switches[s], m.Port(l)))
		}
	}
	return switches, links
}

func (t *terminal) printRoutes(r *fabric.Report) {
	switches, links := linkTexts(r.Machine, "%s:%d/", r.Machine.SwitchID)
	t.printf("\nRoutes, as switch:port/lane for each hop and then the destination:\n")
	var line []byte
	for route := range r.Routes() {
		line = line[:0]
		for _, h := range route.Hops {
			line = append(strconv.AppendInt(append(line, links[h.Link]...), int64(h.Lane), 10), ' ')
		}
		t.printf("%s%s\n", line, switches[route.Dst])
	}
}

// printRoutesJSON adds the routes to the summary one by one: held whole, they would outgrow memory.
func (t *terminal) printRoutesJSON(r *fabric.Report) error {
	summary, err := json.Marshal(r.Summary())
	if err != nil {
		return err
	}
	switches, links := linkTexts(r.Machine, "[%s,%d,", func(s topology.Switch) string {
		quoted, _ := json.Marshal(r.Machine.SwitchID(s)) // any string can be encoded
		return string(quoted)
	})
	text, separator := summary[:len(summary)-1], "\n"
	text = append(text, `,"routes":[`...)
	for route := range r.Routes() {
		for _, piece := range [...]string{separator, `{"src":`, switches[route.Src], `,"dst":`, switches[route.Dst], `,"hops":[`} {
			text = append(text, piece...)
		}
		for _, h := range route.Hops {
			text = append(strconv.AppendInt(append(text, links[h.Link]...), int64(h.Lane), 10), "],"...)
		}
		if _, err := t.out.Write(append(text[:len(text)-1], "]}"...)); err != nil {
			return err
		}
		text, separator = text[:0], ",\n"
	}
	_, err = t.out.Write(append(text, "]}\n"...))
	return err
}
