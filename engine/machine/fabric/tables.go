package fabric

import (
	"cmp"
	"fmt"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/formats/cabling"
	"github.com/toruscope/toruscope/engine/formats/lft"
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/routing/table"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// importTables routes by a dump of the fabric's own forwarding tables.
func (b *builder) importTables() (routing.Router, error) {
	if b.Config.Topology.RoutingTables != "" {
		return b.importNamedTables()
	}
	if b.file == nil || b.file.Form == cabling.SSTMacro {
		return nil, diag.KeyErrorf(RouterKey, "forwarding tables need the cabling that they were dumped from").
			Advise("set topology.file to the output of ibnetdiscover, or %s to tables for SST/macro", namedTablesKey)
	}
	m := b.Machine
	hosts := make([]*cabling.Host, m.Nodes())
	for n := range hosts {
		hosts[n] = b.file.host(m, topology.Node(n))
	}
	var src table.Source
	var err error
	if src.Link, err = b.readTables(hosts); err != nil {
		return nil, err
	}
	if b.Config.Switch.Router.PathSL != "" {
		if src.Lane, err = b.readLevels(hosts); err != nil {
			return nil, err
		}
	}
	r, err := table.Import(m, src)
	return r, blame(TablesKey, err)
}

// blame gives an error, if there is one, a key where it has none.
func blame(key string, err error) error {
	if err == nil {
		return nil
	}
	d := diag.From(err)
	d.Key = cmp.Or(d.Key, key)
	return d
}

func (b *builder) readTables(hosts []*cabling.Host) (func(topology.Switch, topology.Node) (topology.Link, error), error) {
	name, text, err := b.Config.ReadFile(TablesKey)
	if err != nil {
		return nil, err
	}
	dump, err := lft.Parse(name, text)
	if err != nil {
		return nil, err
	}
	inFileOrder, err := dump.For(b.file.Fabric)
	if err != nil {
		return nil, err
	}
	m := b.Machine
	tables := make([]*lft.Table, m.Switches())
	for i, t := range inFileOrder {
		tables[b.file.number[i]] = t
	}
	return func(at topology.Switch, to topology.Node) (topology.Link, error) {
		port, known := tables[at].Port(hosts[to].LID)
		fault := "has no entry for"
		if known {
			if l, found := m.LinkAt(at, port); found {
				return l, nil
			}
			fault = fmt.Sprintf("names port %d, where the cabling has no other switch, for", port)
		}
		return 0, diag.Errorf(diag.Position{File: name, Line: tables[at].Line}, "the table of %s %s the host %s, LID %d",
			m.SwitchName(at), fault, hosts[to].Label(), hosts[to].LID).Advise("save the cabling and the tables at the same time")
	}, nil
}

func (b *builder) readLevels(hosts []*cabling.Host) (func(from, to topology.Node) (routing.Lane, error), error) {
	name, text, err := b.Config.ReadFile(LevelsKey)
	if err != nil {
		return nil, err
	}
	levels, err := lft.ParseLevels(name, text)
	if err != nil {
		return nil, err
	}
	return func(from, to topology.Node) (routing.Lane, error) {
		level, known := levels.Level(hosts[from].LID, hosts[to].LID)
		if !known {
			return 0, diag.KeyErrorf(LevelsKey, "%s has no service level from LID %d to LID %d", name, hosts[from].LID, hosts[to].LID).
				Advise("list every ordered pair of hosts")
		}
		return routing.Lane(level), nil
	}, nil
}
