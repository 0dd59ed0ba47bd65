// Package cabling reads and writes descriptions of InfiniBand cabling: the output of
// ibnetdiscover and iblinkinfo in all their forms, and ibsim net files.
//
// Each form is first scanned into a draft, a list of nodes and of cable ends as the file
// states them. The draft is then checked, end against end, and turned into a Fabric.
package cabling

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
)

// Limits on one file. A subnet has only 49,151 addresses, so real fabrics stay below them.
const (
	MaxSwitches = 1 << 16
	MaxNodes    = 1 << 18 // switches, adapters and routers together
	MaxPorts    = 255     // on one node
)

// Form is a kind of cabling file.
type Form string

// The forms.
const (
	Records  Form = "ibnetdiscover" // by default, and with --full or --grouping
	Ports    Form = "ibnetdiscover --ports"
	Links    Form = "iblinkinfo" // by default, and with --line, --additional or --switches-only
	Net      Form = "ibsim net file"
	SSTMacro Form = "SST/macro topology file"
)

// GUID is the factory identifier of a node or port. Zero means unknown.
type GUID uint64

// String returns the GUID as 16 hex digits.
func (g GUID) String() string {
	digits := strconv.FormatUint(uint64(g), 16)
	return "0000000000000000"[len(digits):] + digits
}

// ParseGUID reads hex digits, with or without 0x.
func ParseGUID(text string) (GUID, bool) {
	n, err := strconv.ParseUint(strings.TrimPrefix(strings.ToLower(text), "0x"), 16, 64)
	return GUID(n), err == nil
}

// LID is the address that the subnet manager gave to a port. Zero means unknown.
type LID uint16

// MaxLID is the highest address of a single port; those above it are multicast groups.
const MaxLID LID = 0xbfff

// Fabric is the cabling of one subnet.
type Fabric struct {
	Form     Form
	Switches []Switch // in file order
	Hosts    []Host   // one for each cabled adapter port, by switch and then by switch port
	// Channels holds, by switch, the sets of ports that an SST/macro file names for its routing tables.
	Channels []map[string][]int

	// Adapters counts the distinct adapters in Hosts. Some forms do not say
	// which ports share an adapter, and there it counts ports.
	Adapters         int
	AggregationNodes int // reduction engines inside switches, which pose as adapters
	Routers          int
	Warnings         []*diag.Diagnostic
}

// Switch is one switch chip.
type Switch struct {
	ID    string // the GUID where there is one, else the name in the net file
	GUID  GUID
	Name  string
	LID   LID
	Ports int
	Line  int
	Links []Link // in port order
}

// Link is one end of a cable between two different switches.
type Link struct {
	Port   int
	To     int // an index into Fabric.Switches
	ToPort int
	Rate   Rate
	Line   int
}

// Host is an adapter's port, with its cable to a switch.
type Host struct {
	ID         string // of the adapter, so its ports share it
	Name       string
	Port       int
	PortGUID   GUID
	LID        LID
	LMC        int // the port answers to 2^LMC addresses, from LID up
	Switch     int // an index into Fabric.Switches
	SwitchPort int
	Rate       Rate
	Line       int
}

// Cables returns the number of cables between switches.
func (f *Fabric) Cables() int {
	ends := 0
	for i := range f.Switches {
		ends += len(f.Switches[i].Links)
	}
	return ends / 2
}

// Neighbours returns the far switch of every link, by switch and in the order of its Links.
func (f *Fabric) Neighbours() [][]int {
	all := make([]int, 0, 2*f.Cables())
	neighbours := make([][]int, len(f.Switches))
	for i := range f.Switches {
		first := len(all)
		for _, l := range f.Switches[i].Links {
			all = append(all, l.To)
		}
		neighbours[i] = all[first:len(all):len(all)]
	}
	return neighbours
}

// Label names the switch for a person. Names often repeat, so the GUID goes with it.
func (s *Switch) Label() string { return label(s.Name, s.ID) }

// Label names the adapter for a person.
func (h *Host) Label() string { return label(h.Name, h.ID) }

func label(name, id string) string {
	if name == "" || name == id {
		return fmt.Sprintf("%q", id)
	}
	return fmt.Sprintf("%q (%s)", name, id)
}
