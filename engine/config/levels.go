package config

import (
	"slices"
	"strconv"

	"github.com/toruscope/toruscope/engine/diag"
)

// Levels gives each kind of wire message of an application its level of service, under SNAPPR.
// A get and the data that answer it have the same.
type Levels struct {
	Default int // of every message on the realistic machine, and the default of the others

	Short                                            int
	EagerHeader, EagerGet                            int
	RendezvousHeader, RendezvousGet, Ack             int
	CollectiveWhole, CollectiveHeader, CollectiveGet int
}

// levelKey is a key of Levels.
type levelKey struct {
	name, of string
	level    *int
}

func (l *Levels) byKind() []levelKey {
	return []levelKey{
		{"eager0_qos", "short messages", &l.Short},
		{"eager1_header_qos", "the headers of eager messages", &l.EagerHeader},
		{"eager1_ack_qos", "the gets and the data of eager messages", &l.EagerGet},
		{"rendezvous_header_qos", "the header of a rendezvous", &l.RendezvousHeader},
		{"rendezvous_rdma_get_qos", "its get and its data", &l.RendezvousGet},
		{"rendezvous_ack_qos", "its acknowledgement", &l.Ack},
		{"collective_smsg_qos", "the messages that SST/macro's built-in collectives send whole", &l.CollectiveWhole},
		{"collective_rdma_header_qos", "the headers of their other messages", &l.CollectiveHeader},
		{"collective_rdma_get_qos", "the gets and the data of those", &l.CollectiveGet},
	}
}

func (l *Levels) keys() []Key {
	keys := []Key{{Name: "default_qos", Value: integer(&l.Default, 0, maxLevels-1), Default: "0", When: readBy(Snappr),
		Help: "The level of service of the application's messages, counted from 0."}}
	for _, k := range l.byKind() {
		keys = append(keys, Key{Name: k.name, Value: integer(k.level, 0, maxLevels-1), Default: "as default_qos", When: readBy(Snappr).ifBare(),
			derive: func() string { return strconv.Itoa(l.Default) }, Help: "The level of " + k.of + "."})
	}
	return slices.Concat(keys, inert("eager1_ack_qos sets this level, in SST/macro too", "eager1_rdma_get_qos"), inert(noEffectInSST, "collective_ack_qos"))
}

// UsesLevels says whether any message has a level of service other than 0.
func (c *Config) UsesLevels() bool {
	return c.Switch.Model == Snappr && slices.ContainsFunc(c.Apps, func(a App) bool { return a.MPI.Levels != Levels{} })
}

// checkLevels finds a level that the network lacks.
func (c *Config) checkLevels(a *App) []*diag.Diagnostic {
	l := &a.MPI.Levels
	keys := []levelKey{{name: "default_qos", level: &l.Default}}
	if c.Defaults == Bare {
		keys = append(keys, l.byKind()...)
	}
	limit, limitKey := c.Snappr.Switch.Levels, "switch.qos_levels"
	if c.Snappr.NIC.Levels < limit {
		limit, limitKey = c.Snappr.NIC.Levels, "node.nic.qos_levels"
	}
	for _, k := range keys {
		if key := a.Scope + ".mpi." + k.name; *k.level >= limit {
			return []*diag.Diagnostic{diag.KeyErrorf(key, "%s is %d, but levels count from 0 and %s is %d", key, *k.level, limitKey, limit).
				Advise("set %s = %d", limitKey, *k.level+1)}
		}
	}
	return nil
}
