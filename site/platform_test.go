//go:build !js

package site_test

import (
	"strings"
	"testing"
)

const twoClusters = `<platform version="4.1"><zone id="site" routing="Full">
<cluster id="east" prefix="e" suffix="" radical="1-6" speed="1Gf" bw="1GBps" lat="1us" bb_bw="4GBps" bb_lat="1us"/>
<cluster id="west" prefix="w" suffix="" radical="1-4" speed="1Gf" bw="1GBps" lat="1us" router_id="gate"/>
<link id="between" bandwidth="100MBps" latency="20us"/>
<zoneRoute src="east" dst="west" gw_src="eeast_router" gw_dst="gate"><link_ctn id="between"/></zoneRoute>
</zone></platform>`

func TestWholePlatformIsDroppedDrawnAndKept(t *testing.T) {
	p := open(t, "")
	p.Drop("two clusters.xml", twoClusters)
	p.Wait(`window.toruscope.result?.machine == "platform of 10 hosts"`)
	first := p.Result()
	if !strings.Contains(first.Busiest.Name, "link between") {
		t.Errorf("the busiest link is %s", first.Busiest.Name)
	}
	for _, tab := range []string{"map", "why", "fabric", "steps"} {
		p.Tab(tab)
		p.Settle()
		p.Shot("platform-" + tab)
	}
	p.Reload()
	p.Settle()
	if got := p.Result(); got.Seconds != first.Seconds {
		t.Errorf("after a reload: %+v", got)
	}
	p.Drop("two clusters.xml", strings.Replace(twoClusters, "1-4", "1-5", 1))
	p.Wait(`window.toruscope.result?.machine == "platform of 11 hosts"`)
}
