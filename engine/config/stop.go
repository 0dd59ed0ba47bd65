package config

func (c *Config) stopKeys() []Key {
	return []Key{{Name: "stop_time", Value: duration(&c.StopTime), Default: "0s",
		Help: "Unless 0, the simulated time at which the run is cut short. Ranks that have not finished count as ending then, and the result says so."}}
}
