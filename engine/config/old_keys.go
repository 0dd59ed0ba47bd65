package config

import (
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
)

// checkOldKeys refuses a machine that is given as early releases of SST/macro wrote it, with topology_name
// for topology.name. With those keys ignored as unknown, the default machine would run in its place.
func (c *Config) checkOldKeys() (found []*diag.Diagnostic) {
	for _, e := range c.doc.entries {
		rest, isOld := strings.CutPrefix(e.key, "topology_")
		if b := c.lookup("topology." + rest); isOld && b != nil && b.entry == nil && b.key.Inert == "" && c.doc.live[e.key] == e {
			d := diag.Errorf(e.keyPosition(), "%s is a key of early SST/macro releases, which is no longer read", e.key).
				Advise("write %s, and likewise for the file's other old keys", b.key.Name)
			d.Replacement = b.key.Name
			found = append(found, d)
		}
	}
	return found
}
