package bundle

import (
	"bytes"
	"compress/gzip"
	"io"

	"github.com/andybalholm/brotli"
)

// brotliOptions take about fifteen seconds for the module, once for each version. Quality 9 takes a quarter
// of that, but leaves the first visit above 3 MB. The window is the largest that browsers accept.
var brotliOptions = brotli.WriterOptions{Quality: 10, LGWin: 24}

// Gzip compresses data.
func Gzip(data []byte) []byte {
	var out bytes.Buffer
	writeAll(gzip.NewWriter(&out), data)
	return out.Bytes()
}

func toBrotli(data []byte) []byte {
	var out bytes.Buffer
	writeAll(brotli.NewWriterOptions(&out, brotliOptions), data)
	return out.Bytes()
}

// writeAll is for compressors that write to a buffer, which does not fail.
func writeAll(w io.WriteCloser, data []byte) {
	_, _ = w.Write(data)
	_ = w.Close()
}

func gunzip(data []byte) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

func fromBrotli(data []byte) ([]byte, error) {
	return io.ReadAll(brotli.NewReader(bytes.NewReader(data)))
}
