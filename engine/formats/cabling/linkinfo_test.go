package cabling

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The files of testdata are what infiniband-diags 44 printed for one fabric under ibsim.
func captured(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// cablesOf lists what every form says of a fabric.
func cablesOf(f *Fabric) (cables []string) {
	for _, s := range f.Switches {
		for _, l := range s.Links {
			cables = append(cables, fmt.Sprint(s.Label(), l.Port, f.Switches[l.To].ID, l.ToPort, l.Rate))
		}
	}
	for _, h := range f.Hosts {
		cables = append(cables, fmt.Sprint(h.Name, h.Port, f.Switches[h.Switch].ID, h.SwitchPort, h.Rate))
	}
	slices.Sort(cables)
	return cables
}

func TestIblinkinfoGivesTheFabricOfIbnetdiscover(t *testing.T) {
	want := cablesOf(parse(t, captured(t, "ibnetdiscover.txt")))
	plain := captured(t, "iblinkinfo.txt")
	texts := map[string]string{
		"of old releases":    strings.NewReplacer("Switch:", "Switch", "(                Down/", "( 4X 2.5 Gbps   Down/").Replace(captured(t, "iblinkinfo-switches-only.txt")),
		"without down ports": regexp.MustCompile(`(?m)^.*Down/.*\n`).ReplaceAllString(plain, ""),
		"pasted":             "$ sudo iblinkinfo\nibwarn: [77] mad_rpc: _do_madrpc failed\n> " + strings.ReplaceAll(regexp.MustCompile(` +`).ReplaceAllString(plain, " "), "\n", "\n> "),
	}
	for _, form := range []string{"", "-line", "-additional", "-switches-only", "-line-switches-only", "-no-lids"} {
		texts["iblinkinfo"+form] = captured(t, "iblinkinfo"+form+".txt")
	}
	for name, text := range texts {
		if f, err := Parse(name, text); err != nil {
			t.Error(err)
		} else if got := cablesOf(f); f.Form != Links || len(f.Warnings) > 0 || !slices.Equal(got, want) {
			t.Errorf("%s gives %v and\n%q, want\n%q", name, f.Warnings, got, want)
		}
	}
	if f := parse(t, plain); f.Adapters != 2 || f.Switches[0].LID != 4 || f.Hosts[0].LID != 6 || f.Hosts[0].PortGUID != 0x100004 {
		t.Errorf("%d adapters, the switch %+v and the host %+v", f.Adapters, f.Switches[0], f.Hosts[0])
	}
}

func TestIblinkinfosSpeeds(t *testing.T) {
	for state, want := range map[string]string{
		" 4X 10.0 Gbps (FDR10) Active/ LinkUp)": "4xFDR10", " 4X10.0 Gbps Active/": "4xQDR", "12X 5.0 Gbps": "12xDDR",
		" 4X 14.0625 Gbps": "4xFDR", " 2X 106.25 Gbps": "2xNDR", " 4X 212.5 Gbps": "4xXDR", " 4X undefined (7)": "4x???",
	} {
		if got := linkRate(state).String(); got != want {
			t.Errorf("%q is %s", state, got)
		}
	}
}

func TestPartOfIblinkinfosOutputIsRefused(t *testing.T) {
	plain, switches := captured(t, "iblinkinfo.txt"), captured(t, "iblinkinfo-switches-only.txt")
	upTo := func(text, mark string) string { before, _, _ := strings.Cut(text, mark); return before }
	from := func(text, mark string) string { return text[len(upTo(text, mark)):] }
	const leafA = "Switch: 0x0000000000200000"
	for i, c := range [][2]string{
		{upTo(plain, leafA), "never describes"},
		{upTo(switches, leafA), "never describes"},
		{upTo(plain, `1[  ] "node1`), "cut off or damaged"},
		{from(plain, "\n"), "its heading is lost"},
		{from(upTo(plain, leafA), "CA:"), "only adapters"},
		{regexp.MustCompile(`(?m)^.*Active/.*\n`).ReplaceAllString(switches, ""), "before its first cable"},
		{strings.ReplaceAll(plain, "\n     ", "\n<    "), "--diff"},
		{strings.ReplaceAll(captured(t, "iblinkinfo-no-lids.txt"), "leaf B", "leaf A"), "iblinkinfo --line"},
	} {
		if _, err := Parse("f", c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("case %d: got %v, want %q", i, err, c[1])
		}
	}
}
