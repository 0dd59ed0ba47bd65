package share_test

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/share"
	"github.com/toruscope/toruscope/engine/support/version"
)

// golden was made by version 0.1.0. It must open for good, so never make it again.
const golden = "v1=YjXQM9QzUMvMS84pTUlVyNXLzMvkKs8vys7JT0zRK0pMyaxQsFUwUVBWOLSVi5EVLC9Vkl-Qn5OfXqmXnpqfm1pSVKlgqxBtoWMRy8XIXJKYxFyeUQkIAAD__w.0767f993"

func goldenState() share.State {
	return share.State{
		Text:   "defaults = bare  # keeps the times of Toruscope 0.1.0\ninclude m.ini\nworkload.radix = 4 # µ\n",
		Files:  map[string]string{"m.ini": "topology.geometry = [8,8]\n"},
		View:   map[string]string{"tab": "why"},
		Engine: "0.1.0",
	}
}

func TestGoldenLinkOpensHoweverItIsPasted(t *testing.T) {
	for _, link := range []string{
		golden, "#" + golden, " https://example.org/t/?a=b#" + golden + "\n", "#" + golden + ").",
		"#" + golden[:40] + "\r\n" + golden[40:], "#" + strings.Replace(golden, "=", "%3D", 1),
	} {
		if got, err := share.Decode(link); err != nil || !reflect.DeepEqual(got, goldenState()) {
			t.Errorf("%q: got %+v, %v", link, got, err)
		}
	}
}

func TestEveryCutAndEveryChangeIsNoticed(t *testing.T) {
	for i := 1; i < len(golden); i++ {
		for _, link := range []string{golden[:i], golden[:i] + string(golden[i]^1) + golden[i+1:]} {
			if _, err := share.Decode(link); err == nil || i > 2 && !strings.Contains(err.Error(), "damaged") {
				t.Errorf("%q: got %v", link, err)
			}
		}
	}
}

func TestHandWrittenLinks(t *testing.T) {
	for link, want := range map[string]string{
		"#workload.radix=4&preset=torus-512&view.tab=map&workload.size=1e+3":  "[8,8,8] 4 1e+3 map",
		"#preset=Torus-512&amp;workload.radix=8&workload.size=4%20KiB":        "[8,8,8] 8 4 KiB ",
		"#" + golden + "&workload.radix=2&view.tab=map&topology.geometry=3x3": "3x3 2 64KiB map",
	} {
		s, err := share.Decode(link)
		c, found := config.Load(s.Source())
		if err != nil || c == nil {
			t.Fatal(link, err, found)
		}
		if got := strings.Join([]string{c.Text("topology.geometry"), c.Text("workload.radix"), c.Text("workload.size"), s.View["tab"]}, " "); got != want {
			t.Errorf("%s: got %q, want %q", link, got, want)
		}
	}
}

// sealed returns a link with a true checksum around any content.
func sealed(plain []byte) string {
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.BestSpeed)
	_, _ = w.Write(plain)
	_ = w.Close()
	data := base64.RawURLEncoding.EncodeToString(packed.Bytes())
	return fmt.Sprintf("#v1=%s.%08x", data, crc32.ChecksumIEEE([]byte(data)))
}

func TestRefusals(t *testing.T) {
	for link, want := range map[string]string{
		"#v2=abc":                     "newer Toruscope",
		"#preset=nope":                "no preset",
		"#preset=torus-512&" + golden: "more than one",
		"#workload.size=%zz":          "damaged",
		"#workload.size=1%0Ainclude":  "cannot understand",

		strings.Repeat("a.b=1&", 201):                  "limit of 200",
		"#v1=" + strings.Repeat("A", 3e6):              "limit of 2000000",
		sealed(make([]byte, share.MaxUnpacked+1)):      "limit of 32 MiB",
		sealed([]byte("\x00\xff\xff\xff\xff\xff\x01")): "damaged",
	} {
		if _, err := share.Decode(link); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", link, err, want)
		}
	}
	noise := make([]byte, share.MaxLength)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	if _, err := share.Encode(share.State{Text: string(noise)}); err == nil || !strings.Contains(err.Error(), "limit of 2000000") {
		t.Errorf("a link too long to open gave %v", err)
	}
}

func TestAnotherVersionIsNoted(t *testing.T) {
	s, err := share.Decode(sealed([]byte("\x050.0.9\x00\x00\x00")))
	if err != nil || !strings.Contains(s.VersionNote(), "0.0.9") || (share.State{Engine: version.Number}).VersionNote() != "" {
		t.Errorf("got %q, %v", s.VersionNote(), err)
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{golden, "#preset=torus-512&workload.radix=4&view.a=b", "\x01v\x01t\x01\x01a\x01b\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, link string) {
		for _, link := range []string{link, sealed([]byte(link))} { // the second gets past the checksum
			s, err := share.Decode(link)
			if err != nil {
				continue
			}
			again, err := share.URL("https://example.org/#old", s)
			if err != nil {
				continue
			}
			s.Engine = version.Number
			if back, err := share.Decode(again); err != nil || !reflect.DeepEqual(back, s) {
				t.Errorf("%+v came back as %+v, %v", s, back, err)
			}
		}
	})
}
