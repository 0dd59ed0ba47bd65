package lattice_test

import (
	"fmt"

	"github.com/toruscope/toruscope/engine/formats/cabling"
	"github.com/toruscope/toruscope/engine/machine/lattice"
)

func ExampleRecover() {
	links := lattice.Links([]int{4, 6, 5}, []bool{true, true, true})
	fabric, _ := cabling.Generate(4*6*5, links[3:], 1, 1)

	l := lattice.Recover(fabric.Neighbours())
	fmt.Println(l, "with", len(l.MissingLinks), "links missing")
	// Output: 6x5x4 torus with 3 links missing
}
