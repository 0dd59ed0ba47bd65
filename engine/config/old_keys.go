package config

import (
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
)

// modernKey returns topology.name for topology_name, as early releases of SST/macro wrote it, and "" for a key that is not of that kind.
func modernKey(key string) string {
	if rest, isOld := strings.CutPrefix(key, "topology_"); isOld {
		if k, known := catalogue().find("topology." + rest); known && k.Inert == "" {
			return k.Name
		}
	}
	return ""
}

// checkOldKeys refuses a machine that is given by such keys. Were they ignored as unknown, the default machine would run in its place.
func (c *Config) checkOldKeys() (found []*diag.Diagnostic) {
	for _, e := range c.doc.entries {
		modern := modernKey(e.key)
		if modern == "" || c.doc.live[e.key] != e {
			continue
		}
		d := diag.Errorf(e.keyPosition(), "%s is a key of early SST/macro releases, which is no longer read", e.key)
		if c.IsSet(modern) {
			d.Advise("remove it, since %s is set", modern).AsWarning()
		} else {
			d.Advise("write %s, and likewise for the file's other old keys", modern).Replacement = modern
		}
		found = append(found, d)
	}
	return found
}
