package config_test

import (
	"strings"
	"testing"

	"github.com/toruscope/toruscope/assets/presets"
	"github.com/toruscope/toruscope/engine/config"
)

const fittedMachine = "switch.name = flow\nswitch.link.bandwidth = 12.5GB/s\nswitch.flow.curve = [0B:1us, 1KiB:2us]\nnode.nic.total_bandwidth = 20GB/s\ncalibration = a table\n"

func TestCalibrationBelongsToTheValues(t *testing.T) {
	machine, _ := config.Parse(fittedMachine)
	text := config.Set(fittedMachine, nil, config.CalibrationValuesKey,
		machine.CalibrationValues("switch.name", "switch.link.bandwidth", "switch.flow.curve", "node.nic.total_bandwidth"))
	for _, c := range []struct{ old, edited, change string }{
		{"= 12.5GB/s", "= 100 Gb/s", ""},
		{"1us, 1KiB", "1us,\n  1KiB", ""},
		{"a table\n", "a table\nworkload.size = 1MiB\ntopology.geometry = [8,8]\n", ""},
		{"= 12.5GB/s", "= 13GB/s", "switch.link.bandwidth was 12.5GB/s in the fit, and is now 13GB/s"},
		{"node.nic.total_bandwidth = 20GB/s\n", "", "node.nic.total_bandwidth was 20GB/s in the fit, and is now unlimited"},
		{"1KiB:2us", "1KiB:3us", "switch.flow.curve has changed since the fit"},
		{"= flow", "= pisces", "switch.name was flow in the fit, and is now pisces"},
		{"a table\n", "a table\ntopology.file = ours.topo\n", "the rates in the cabling take the place of the fitted switch.link.bandwidth"},
		{"[switch.name:flow", "[topology.h:2", "this experiment does not read the fitted topology.h"},
	} {
		cfg, err := config.Parse(strings.Replace(text, c.old, c.edited, 1))
		if err != nil {
			t.Fatal(err)
		}
		warned := len(cfg.Warnings) > 0 && strings.Contains(cfg.Warnings[len(cfg.Warnings)-1].Message, "no longer holds")
		if got := cfg.Calibration; got.Change != c.change || got.Holds != (c.change == "") || warned == got.Holds {
			t.Errorf("with %q: %+v, warnings %v", c.edited, got, cfg.Warnings)
		}
	}
}

func TestCalibrationWithoutValues(t *testing.T) {
	for override, holds := range map[string]bool{
		"workload.size=8": true, "switch.link.bandwidth=100Gb/s": true, "switch.link.bandwidth=1GB/s": false, "switch.name=pisces": false,
	} {
		if cfg, err := config.Parse(fittedMachine, override); err != nil || cfg.Calibration.Holds != holds {
			t.Errorf("with %s: %v, %+v", override, err, cfg.Calibration)
		}
	}
}

func TestCalibratedPresetsHaveTheirFittedValues(t *testing.T) {
	for _, p := range presets.All() {
		cfg, _ := config.Load(config.Source{Preset: p.Name})
		if cfg.Calibration.Holds == p.Calibrated && cfg.IsSet(config.CalibrationValuesKey) == p.Calibrated {
			continue
		}
		keys := []string{"switch.name"}
		for _, s := range cfg.Settings() {
			if k, _ := config.Lookup(s.Key); s.Origin == config.FromPreset && (k.DescribesSpeed() || s.Key == "mpi.curve") {
				keys = append(keys, s.Key)
			}
		}
		t.Errorf("%s is %v; if it is calibrated, keep the fitted ones of\n%s = %s", p.Name, cfg.Calibration, config.CalibrationValuesKey, cfg.CalibrationValues(keys...))
	}
}
