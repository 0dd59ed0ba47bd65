package cabling

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/toruscope/toruscope/engine/support/stable"
)

// Write prints f in ibnetdiscover's default form, which ibsim also loads.
func Write(w io.Writer, f *Fabric) error {
	out := bufio.NewWriter(w) // keeps the first error for Flush
	_, _ = out.WriteString("#\n# Topology file: written by Toruscope\n#\n")
	hosts := f.Hosts
	for i := range f.Switches {
		n := 0
		for n < len(hosts) && hosts[n].Switch == i {
			n++
		}
		_, _ = out.Write(f.switchRecord(&f.Switches[i], hosts[:n]))
		hosts = hosts[n:]
	}
	portsOf := map[string][]*Host{}
	for i := range f.Hosts {
		portsOf[f.Hosts[i].ID] = append(portsOf[f.Hosts[i].ID], &f.Hosts[i])
	}
	for i := range f.Hosts {
		if ports := portsOf[f.Hosts[i].ID]; ports != nil {
			delete(portsOf, f.Hosts[i].ID)
			_, _ = out.Write(f.adapterRecord(ports))
		}
	}
	return out.Flush()
}

func (f *Fabric) switchRecord(s *Switch, hosts []Host) []byte {
	b := []byte("\n")
	if s.GUID != 0 {
		b = fmt.Appendf(b, "switchguid=0x%x(%[1]x)\n", uint64(s.GUID))
	}
	b = fmt.Appendf(b, "Switch\t%d \"%s\"\t\t# \"%s\" base port 0 lid %d lmc 0\n", s.Ports, recordID("S-", s.ID), s.Name, s.LID)
	byPort := make([][]byte, s.Ports+1)
	for _, l := range s.Links {
		far := &f.Switches[l.To]
		byPort[l.Port] = fmt.Appendf(nil, "[%d]\t\"%s\"[%d]\t\t# \"%s\" lid %d%s\n",
			l.Port, recordID("S-", far.ID), l.ToPort, far.Name, far.LID, rateSuffix(l.Rate))
	}
	for _, h := range hosts {
		byPort[h.SwitchPort] = fmt.Appendf(nil, "[%d]\t\"%s\"[%d](%x) \t\t# \"%s\" lid %d%s\n",
			h.SwitchPort, recordID("H-", h.ID), h.Port, uint64(h.PortGUID), h.Name, h.LID, rateSuffix(h.Rate))
	}
	return append(b, slices.Concat(byPort...)...)
}

func (f *Fabric) adapterRecord(ports []*Host) []byte {
	stable.SortFunc(ports, func(a, b *Host) int { return a.Port - b.Port })
	last := ports[len(ports)-1]
	b := []byte("\n")
	if guid := guidOfID("H-" + last.ID); guid != 0 {
		b = fmt.Appendf(b, "caguid=0x%x\n", uint64(guid))
	}
	b = fmt.Appendf(b, "Ca\t%d \"%s\"\t\t# \"%s\"\n", last.Port, recordID("H-", last.ID), last.Name)
	for _, h := range ports {
		s := &f.Switches[h.Switch]
		b = fmt.Appendf(b, "[%d](%x) \t\"%s\"[%d]\t\t# lid %d lmc %d \"%s\" lid %d%s\n",
			h.Port, uint64(h.PortGUID), recordID("S-", s.ID), h.SwitchPort, h.LID, h.LMC, s.Name, s.LID, rateSuffix(h.Rate))
	}
	return b
}

// recordID puts the node's kind before an id that is a GUID.
func recordID(prefix, id string) string {
	if guidOfID(prefix+id) == 0 {
		return id
	}
	return prefix + id
}

func rateSuffix(r Rate) string {
	if r.Width == 0 {
		return ""
	}
	return " " + r.String()
}
