package fabric

import (
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/support/words"
	"github.com/toruscope/toruscope/engine/units"
)

// The keys that list faults.
const (
	FailedLinksKey    = "topology.failed_links"
	FailedSwitchesKey = "topology.failed_switches"
	SlowLinksKey      = "topology.slow_links"
)

// MaxFaults is the limit on the items of each of those keys.
const MaxFaults = 10_000

// leastSpeed keeps a slowed link's time per byte well inside the clock.
const leastSpeed = 1e-4

// damage applies the config's faults.
func (b *builder) damage() error {
	t := &b.Config.Topology
	if len(t.FailedLinks)+len(t.FailedSwitches)+len(t.SlowLinks) == 0 {
		return nil
	}
	var faults topology.Faults
	parts := newDirectory(b.Machine)
	for _, list := range []struct {
		key   string
		items []string
		add   func(*topology.Faults, string) *diag.Diagnostic
	}{
		{FailedSwitchesKey, t.FailedSwitches, parts.failSwitch},
		{FailedLinksKey, t.FailedLinks, parts.failLink},
		{SlowLinksKey, t.SlowLinks, parts.slowLink},
	} {
		if len(list.items) > MaxFaults {
			return diag.KeyErrorf(list.key, "%s has %d items, over the limit of %d", list.key, len(list.items), MaxFaults)
		}
		for _, item := range list.items {
			if d := list.add(&faults, item); d != nil {
				d.Key, d.Message = list.key, list.key+": "+d.Message
				return d
			}
		}
	}
	whole := b.Machine
	b.Machine = whole.With(faults)
	lost := whole.Nodes() - b.Machine.Nodes()
	if lost > 0 && b.Machine.Nodes() == 0 || len(b.Machine.Damage.Switches) == whole.Switches() {
		return diag.KeyErrorf(FailedSwitchesKey, "every switch with nodes has failed").Advise("leave at least one")
	}
	if lost > 0 {
		b.notef("Failed switches take %s with them, which leaves %d.", words.Count(lost, "node"), b.Machine.Nodes())
	}
	return nil
}

func (d *directory) failSwitch(f *topology.Faults, item string) *diag.Diagnostic {
	s, found := d.find(item)
	if !found {
		return d.noSwitch(item)
	}
	f.Switches = append(f.Switches, s)
	return nil
}

func (d *directory) failLink(f *topology.Faults, item string) *diag.Diagnostic {
	links, err := d.links(item)
	f.Links = append(f.Links, links...)
	return err
}

func (d *directory) slowLink(f *topology.Faults, item string) *diag.Diagnostic {
	name, speed := cutSpeed(item)
	number, percent := strings.CutSuffix(speed, "%")
	fraction, err := units.ParseNumber(strings.TrimSpace(number))
	if percent {
		fraction /= 100
	}
	if err != nil || fraction < leastSpeed || fraction > 1 {
		return diag.Newf("%q does not end in a share of the bandwidth, from %g%% to 100%%", item, 100*leastSpeed).Advise("write %s @ 25%%", name)
	}
	links, bad := d.links(name)
	for _, l := range links {
		f.Slow = append(f.Slow, topology.Slowing{Link: l, Fraction: fraction})
	}
	return bad
}

// cutSpeed splits "a-b @ 25%".
func cutSpeed(item string) (link, speed string) {
	if at := strings.LastIndexByte(item, '@'); at >= 0 {
		return strings.TrimSpace(item[:at]), strings.TrimSpace(item[at+1:])
	}
	return item, ""
}
