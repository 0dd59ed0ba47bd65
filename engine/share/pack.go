package share

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/version"
)

// format names the layout of a packed state. Links are kept for years: a change needs a new name, and a reader for both.
//
// The data is base64url of raw DEFLATE of the engine's version, the text, the files and the view. A string is its length
// as a uvarint and its bytes; a map is its size and its pairs, sorted. The checksum is the CRC-32 of the base64, in hex.
// It comes last so that a link ends in a character that no chat program takes for punctuation.
const format = "v1"

// Encode returns the fragment for s, without the "#". Its errors are *diag.Diagnostic.
func Encode(s State) (string, error) {
	files := s.packedFiles()
	plain := appendMap(appendMap(appendString(appendString(nil, version.Number), s.Text), files), s.View)
	switch {
	case len(plain) > int(MaxUnpacked):
		return "", tooLarge()
	case len(files) > MaxFiles || len(s.View) > MaxSettings:
		return "", diag.Newf("a link has a limit of %d files and %d view settings", MaxFiles, MaxSettings)
	}
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.DefaultCompression) // the level is valid, and a buffer takes every write
	_, _ = w.Write(plain)
	_ = w.Close()
	data := base64.RawURLEncoding.EncodeToString(packed.Bytes())
	fragment := format + "=" + data + "." + checksum(data)
	if len(fragment) > MaxLength {
		return "", tooLong(len(fragment))
	}
	return fragment, nil
}

func checksum(data string) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(data))) }

func appendString(b []byte, s string) []byte {
	return append(binary.AppendUvarint(b, uint64(len(s))), s...)
}

func appendMap(b []byte, m map[string]string) []byte {
	b = binary.AppendUvarint(b, uint64(len(m)))
	for _, key := range slices.Sorted(maps.Keys(m)) {
		b = appendString(appendString(b, key), m[key])
	}
	return b
}

func unpack(value string) (State, error) {
	// E-mail breaks long lines, and a sentence may end right after the link.
	value = strings.TrimRight(strings.Join(strings.Fields(value), ""), `.,;:!?)]>"'`)
	if len(value) > MaxLength {
		return State{}, tooLong(len(value))
	}
	data, sum, _ := strings.Cut(value, ".")
	if sum != checksum(data) {
		return State{}, damaged()
	}
	packed := base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(data))
	plain, err := io.ReadAll(io.LimitReader(flate.NewReader(packed), int64(MaxUnpacked)+1))
	if len(plain) > int(MaxUnpacked) {
		return State{}, tooLarge()
	}
	r := reader{rest: plain, failed: err != nil}
	s := State{Engine: r.string(), Text: r.string(), Files: r.stringMap(MaxFiles), View: r.stringMap(MaxSettings)}
	if r.failed || len(r.rest) > 0 || len(s.Engine) > 32 {
		return State{}, damaged()
	}
	s.separatePinned()
	return s, nil
}

func tooLarge() error {
	return diag.Newf("the link's config and files are larger than the limit of %v", MaxUnpacked).Advise("send the files themselves")
}

// reader takes values off the front of unpacked data. After a failure it returns empty ones.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) count(most int) int {
	n, size := binary.Uvarint(r.rest)
	if r.failed || size <= 0 || n > uint64(min(most, len(r.rest)-size)) {
		r.failed = true
		return 0
	}
	r.rest = r.rest[size:]
	return int(n)
}

func (r *reader) string() string {
	n := r.count(len(r.rest))
	s := string(r.rest[:n])
	r.rest = r.rest[n:]
	return s
}

func (r *reader) stringMap(most int) map[string]string {
	m := map[string]string{}
	for range r.count(most) {
		key := r.string()
		m[key] = r.string()
	}
	return m
}
