package sim

import (
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/sim/network/flow"
	"github.com/toruscope/toruscope/engine/sim/network/logp"
	"github.com/toruscope/toruscope/engine/sim/network/pisces"
	"github.com/toruscope/toruscope/engine/sim/network/sculpin"
	"github.com/toruscope/toruscope/engine/sim/network/snappr"
)

// Models returns the network models. A new one is a package under network, and a row here.
func Models() []network.Model {
	return []network.Model{
		logp.Model(),
		pisces.Model(),
		snappr.Model(),
		sculpin.Model(),
		flow.Model(),
	}
}

// ModelNamed returns the model of that name, or one with only a name if there is none.
func ModelNamed(name network.Name) network.Model {
	for _, m := range Models() {
		if m.Name == name {
			return m
		}
	}
	return network.Model{Name: name, Title: string(name)}
}

// ModelOf returns the model that a config names.
func ModelOf(c *config.Config) network.Model { return ModelNamed(network.Name(c.Switch.Model)) }
