package input

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
)

// DecodeJSON fills value from the text of a file. Its error has the line at which the text goes wrong.
func DecodeJSON(name, text string, value any) error {
	at := func(offset int64) diag.Position {
		return diag.Position{File: name, Line: 1 + strings.Count(text[:max(offset-1, 0)], "\n")}
	}
	err := json.Unmarshal([]byte(text), value)
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		return diag.Errorf(at(bad.Offset), "this is not JSON: %v", bad)
	}
	if bad, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return diag.Errorf(at(bad.Offset), "this %s is the wrong kind of value here", bad.Value)
	}
	return err
}
