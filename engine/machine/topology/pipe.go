package topology

import "github.com/toruscope/toruscope/engine/units"

// Pipe is what a link stands for on a SimGrid platform, where links need not be cables.
type Pipe struct {
	Name      string
	Bandwidth units.Bandwidth
	Latency   units.Time
	// Uses is the pipe whose bandwidth its flows share: itself, its other direction, or Unshared.
	Uses Link
}

// Unshared is Pipe.Uses of a pipe that gives each flow its whole bandwidth.
const Unshared Link = -1

// IsPlatform says whether the machine is from a SimGrid platform. Its routes are then lists of pipes, and
// one link of a route need not start where the last has ended. So its graph serves only to draw it.
func (m *Machine) IsPlatform() bool { return m.Pipes != nil }
