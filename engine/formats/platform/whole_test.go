package platform_test

import (
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/formats/platform"
	"github.com/toruscope/toruscope/engine/support/input"
)

// trio has no route to its third host.
const trio = `<platform><zone id="z" routing="Full">
<host id="a" speed="1Gf"/><host id="b" speed="4Gf,2Gf" pstate="1"/><host id="c" speed="1Gf"/>
<link id="l" bandwidth="1GBps" latency="1us"/>
<route src="a" dst="b"><link_ctn id="l"/></route>
</zone></platform>`

func trioWith(old, text string) string { return strings.Replace(trio, old, text, 1) }

func TestBadWholePlatforms(t *testing.T) {
	for xml, want := range map[string]string{
		trioWith(`id="c"`, `id="a"`):                                                               `p.xml:2:68: the name "a" is given twice`,
		trioWith(`dst="b"`, `dst="d"`):                                                             `dst="d" is not a host`,
		trioWith(`dst="b"`, `dst="z"`):                                                             `dst="z" is not a member`,
		trioWith(`_ctn id="l"`, `_ctn id="m"`):                                                     `the link "m" is not declared`,
		trioWith(`<link_ctn id="l"/>`, ""):                                                         "has no <link_ctn>",
		trioWith(`bandwidth="1GBps"`, ""):                                                          "needs a bandwidth",
		trioWith(`latency`, `sharing_policy="SPLITDUPLEX" latency`):                                "no direction is given",
		trioWith(`latency`, `sharing_policy="WIFI" latency`):                                       `"WIFI" is not known`,
		trioWith("Full", "Vivaldi"):                                                                `routing="Vivaldi", which is not supported`,
		trioWith(`pstate="1"`, `pstate="2"`):                                                       "pstate=2",
		trioWith("</zone>", `<peer id="p"/></zone>`):                                               "<peer> is not supported",
		trioWith("</zone>", `<route src="b" dst="a"><link_ctn id="l"/></route></zone>`):            "is given twice",
		trioWith("</zone>", `<cluster id="big" radical="0-999999999" bw="1GBps" lat="0"/></zone>`): "limit of 131072",
	} {
		if _, err := platform.Import("p.xml", xml); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWhatAWholePlatformCannotDoIsSaid(t *testing.T) {
	p, _ := platform.Import("p.xml", trioWith(`<host id="a"`, `<host id="a" speed_file="a.txt"`))
	for setting, want := range map[string]string{
		"workload.ranks=3":            "the platform has no route from",
		"workload.ranks=2":            `speed_file="a.txt" is not applied to the host "a"`,
		"switch.link.bandwidth=1GB/s": "switch.link.bandwidth has no effect",
		"switch.name=pisces":          "runs only as SimGrid's flows",
		"switch.router.name=lash":     "has its own routes",
		"topology.failed_links=0-1":   "no meaning for a SimGrid platform",
	} {
		cfg, _ := config.Load(config.Source{Text: p.Config + "workload.ranks = 2", FS: p.Files, Overrides: []string{setting}})
		var said string
		if r, err := engine.Run(t.Context(), cfg, engine.Options{}); err != nil {
			said = err.Error()
		} else {
			said = strings.Join(r.Summary.Warnings, "\n")
		}
		if !strings.Contains(said, want) {
			t.Errorf("%s: got %q, want %q", setting, said, want)
		}
	}
}

func TestHostsComputeAtTheirOwnSpeeds(t *testing.T) {
	s := run(t, trio, input.Files{"t.txt": "0 init\n1 init\n0 compute 1e9\n1 compute 1e9\n"}, "workload.file=t.txt")
	if s.Seconds != 1 || s.AvgSeconds != 0.75 {
		t.Errorf("the last rank takes %g s, and the mean %g", s.Seconds, s.AvgSeconds)
	}
}

func FuzzWholePlatform(f *testing.F) {
	f.Add(trio)
	f.Add(trioWith("Full", "Dijkstra"))
	f.Add(`<platform><zone id="z" routing="Cluster"><cabinet prefix="n" radical="1-3" bw="1GBps" lat="0"/><backbone id="b" bandwidth="1GBps"/></zone></platform>`)
	f.Fuzz(func(t *testing.T, xml string) {
		p, err := platform.Import("p.xml", xml)
		if err != nil || p.Files == nil {
			return
		}
		cfg, _ := config.Load(config.Source{Text: p.Config, FS: p.Files, Overrides: []string{"workload.ranks=2", "switch.flow.sharing=smpi"}})
		if r, err := engine.Run(t.Context(), cfg, engine.Options{}); err == nil && r.Summary.Seconds < 0 {
			t.Errorf("%g s", r.Summary.Seconds)
		}
	})
}
