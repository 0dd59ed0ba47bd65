package workload

import "github.com/toruscope/toruscope/engine/config"

// Application returns the built-in SST/macro application that a job runs, or "" if it runs what the keys of workload describe.
func Application(cfg *config.Config, job int) string {
	_, scope := cfg.WorkloadOf(job)
	if name, builtIn := builtinApplication(cfg.Apps[job].Name); builtIn && len(cfg.Asked(scope)) == 0 {
		return string(name)
	}
	return ""
}
