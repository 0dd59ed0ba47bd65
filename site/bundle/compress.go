package bundle

import (
	"bytes"
	"compress/gzip"
	"io"

	"github.com/andybalholm/brotli"
)

// brotliOptions take a few seconds for the module, which the first start can afford. Quality 10 takes
// four times as long to save 5% more. The window is the largest that browsers accept.
var brotliOptions = brotli.WriterOptions{Quality: 9, LGWin: 24}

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
