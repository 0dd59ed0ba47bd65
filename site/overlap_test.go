//go:build !js

package site_test

import "testing"

func TestStrandsAndGroupsRunInEveryView(t *testing.T) {
	p := openConfig(t, "topology.geometry = [4,2]\nworkload.sequence = 2 x ((allreduce 1MiB ring over=0 & compute 300us), alltoall over=1)\n")
	p.Tab("why")
	p.WaitText("body", "computes for 600 µs")
	p.Shot("overlap-why")
	p.Tab("timeline")
	p.Picture("timeline")
	p.Shot("overlap-timeline")
	p.Tab("steps")
	p.WaitText("body", "erified")
	p.Shot("overlap-algorithm")
}
