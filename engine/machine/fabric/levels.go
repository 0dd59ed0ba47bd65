package fabric

import (
	"strings"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
)

const routersKey = "switch.router.names"

// routeLevels gives each of SNAPPR's levels of service its own routing, if the config names them.
func (b *builder) routeLevels() error {
	names := b.Config.Switch.Router.Names
	if names == nil || b.Config.Switch.Model != config.Snappr {
		return nil
	}
	if levels := b.Config.Snappr.Switch.Levels; len(names) != levels {
		return diag.KeyErrorf(routersKey, "%s needs a routing for each level, and has %d; switch.qos_levels is %d", routersKey, len(names), levels)
	}
	for _, name := range names {
		level, cfg := *b, *b.Config
		cfg.Switch.Router.Name, level.Config, level.Notes = strings.ToLower(name), &cfg, nil
		if err := level.route(); err != nil {
			d := diag.From(err)
			d.Key, d.Replacement = routersKey, ""
			return d
		}
		if len(b.LevelRouters) > 0 {
			level.warnOfLoop()
			b.Warnings = level.Warnings
		}
		b.LevelRouters = append(b.LevelRouters, level.Router)
	}
	b.Router = b.LevelRouters[0]
	return nil
}
