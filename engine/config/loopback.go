package config

// streamsToFillMemory is how many messages inside a node, each at its full rate, use up the node's memory bandwidth.
const streamsToFillMemory = 2.5

func (c *Config) loopbackKeys() []Key {
	f := &c.Flow
	total := func() string { return rateText(streamsToFillMemory * f.LoopbackBandwidth) }
	return onlyWhen(withOwnProtocol(), under("node.loopback", []Key{
		{Name: "bandwidth", Value: bandwidth(&f.LoopbackBandwidth), Default: "$node.memory.bandwidth",
			Realistic: c.following("10GB/s", "node.memory.max_single_bandwidth", "node.memory.bandwidth"),
			Help:      "The rate of one message between ranks of a node."},
		{Name: "total_bandwidth", Value: optionalBandwidth(&f.LoopbackTotal), Default: "unlimited",
			Realistic: derived("2.5 × node.loopback.bandwidth, or as node.memory.total_bandwidth or node.memory.bandwidth if that is set",
				func() string { return c.firstSet(total(), "node.memory.total_bandwidth", "node.memory.bandwidth")() }),
			Help: "The rate of all the messages inside a node, together."},
		{Name: "latency", Value: duration(&f.LoopbackLatency), Default: "0s", Realistic: c.following("100ns", "node.memory.latency"),
			Help: "The delay of a message between ranks of a node."},
	}))
}
