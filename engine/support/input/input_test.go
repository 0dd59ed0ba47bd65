package input_test

import (
	"bytes"
	"compress/gzip"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/engine/units"
)

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}

func utf16(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestEveryWayOfSavingGivesTheSameText(t *testing.T) {
	const want = "a = 2 µs\nb\n"
	files := input.Files{
		"plain": want, "bom": "\ufeff" + want, "crlf": "a = 2 µs\r\nb\r\n", "cr": "a = 2 µs\rb\r", "nbsp": "a\u00a0= 2\u202fµs\nb\n",
		"colours": "\x1b[1;32ma\x1b[0m\x1b[K = 2 µs\nb\n",
		"le":      utf16(unicode.LittleEndian, want), "be": utf16(unicode.BigEndian, want),
		"gz": gzipped(want), "le.gz": gzipped(utf16(unicode.LittleEndian, want)),
	}
	for name := range files {
		if got, err := input.Read(files, name); got != want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	long := strings.Repeat("x", 2000)
	for data, want := range map[string]string{
		long:                "limit of 1 KiB",
		gzipped(long):       "unpacked, the file is larger than the limit of 1 KiB",
		gzipped("abc")[:15]: "cut off",
		"a\x00b\x00":        "not a text file",
	} {
		if _, err := input.ReadUpTo(input.Files{"f": data}, "f", units.KiB); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestMissingFileIsNamed(t *testing.T) {
	files := input.Files{"a.ini": "a"}
	if _, err := input.Read(files, "b.ini"); err == nil || diag.From(err).MissingFile != "b.ini" {
		t.Errorf("got %#v", err)
	}
	if text, err := input.Read(files, "../dropped/a.ini"); text != "a" {
		t.Errorf("a file was not found without its folder: %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"a\r\n", gzipped("a"), utf16(unicode.BigEndian, "µ"), "\xff\xfe\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if text, _ := input.Decode("f", data); strings.ContainsAny(text, "\r\x00\u00a0") {
			t.Errorf("unclean text %q", text)
		}
	})
}
