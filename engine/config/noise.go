package config

import "github.com/toruscope/toruscope/engine/units"

// Noise is the scope "node.noise": the detours in which the operating system takes a rank's processor away.
type Noise struct {
	Detour, Period units.Time
	Pattern        NoisePattern
	File           string
	Synchronized   bool
}

// NoisePattern says how detours are spaced.
type NoisePattern string

// The patterns.
const (
	PeriodicNoise NoisePattern = "periodic"
	RandomNoise   NoisePattern = "random"
)

// On reports whether there are any detours.
func (n *Noise) On() bool { return n.Detour > 0 || n.File != "" }

// Stragglers are the keys of the scope "workload" that hold ranks back. They count ranks through all jobs.
type Stragglers struct {
	Slow, Late    []string
	ArrivalSpread units.Time
}

func (c *Config) noiseKeys() []Key {
	n := &c.Node.Noise
	withoutDetour := Exception{"while node.noise.detour is 0", func() bool { return n.Detour == 0 }}
	return under("noise", []Key{
		{Name: "detour", Value: duration(&n.Detour), Default: "0s", Suggest: []string{"0s", "20us"},
			Help: "How long the operating system takes a rank's processor away, once in each period."},
		{Name: "period", Value: duration(&n.Period), Default: "1ms", Unless: withoutDetour,
			Help: "The time from the start of one detour to the start of the next; the mean, if they are random."},
		{Name: "pattern", Value: choice(&n.Pattern, PeriodicNoise, RandomNoise), Default: string(PeriodicNoise), Unless: withoutDetour,
			Help: "Detours come at even intervals, or at exponentially distributed ones."},
		{Name: "file", Value: fileName(&n.File),
			Help: "Measured detours in place of those, as LogGOPSim reads them: a start and a length on each line, in nanoseconds."},
		{Name: "synchronized", Value: boolean(&n.Synchronized), Default: "false", Unless: Exception{"without noise", func() bool { return !n.On() }},
			Help: "All ranks take their detours together. Otherwise workload.seed gives each its own place in the pattern."},
	})
}

func (s *Stragglers) keys() []Key {
	return []Key{
		{Name: "slow_ranks", Value: list(&s.Slow), Suggest: []string{"[1 @ 40%]"},
			Help: "Ranks that compute, reduce and copy at a part of the speed, such as 5 @ 40% or 8-15 @ 90%."},
		{Name: "late_ranks", Value: list(&s.Late), Suggest: []string{"[1 @ 50us]"},
			Help: "Ranks that start late, such as 5 @ 50us or 8-15 @ 1ms."},
		{Name: "arrival_spread", Value: duration(&s.ArrivalSpread), Default: "0s",
			Help: "Every rank starts late by a random time up to this, from the seed."},
	}
}

// SeedsMachine reports whether workload.seed has a part whatever runs.
func (c *Config) SeedsMachine() bool {
	return c.Node.Noise.On() || c.Workload.Stragglers.ArrivalSpread > 0
}
