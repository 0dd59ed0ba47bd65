//go:build !js

package site_test

import "testing"

func TestSweepTabDrawsTheDistributionOverSeeds(t *testing.T) {
	p := openConfig(t, "topology.geometry = 4x4\nworkload.sequence = 20 x (compute 10us, allreduce 8B)\nnode.noise.detour = 20us\n")
	p.Tab("sweep")
	p.Fill("#sweep-keys", "node.noise.synchronized=false,true")
	p.Press("Run sweep")
	p.WaitText("#sweep-status", "60 runs. Click a point")
	p.WaitText("#sweep-spreads", "node.noise.synchronized=true")
	p.Shot("sweep-seeds")
	p.Axe()
}

func TestADroppedMatrixSizesAnAlltoallv(t *testing.T) {
	p := openConfig(t, "workload.collective = alltoallv\nworkload.sizes_file = traffic.csv\n")
	p.Drop("traffic.csv", "to,a,b,c\na,0,100,2000\nb,30000,0,0\nc,4,50,0\n")
	p.Wait(`toruscope.result.bytes === 32154`)
	p.Reload()
	p.Wait(`toruscope.result?.bytes === 32154`)
}
