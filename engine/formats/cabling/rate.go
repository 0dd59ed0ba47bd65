package cabling

import (
	"math/bits"
	"strconv"
	"strings"

	"github.com/toruscope/toruscope/engine/units"
)

// Speed is a generation of InfiniBand signalling. Zero means unknown.
type Speed uint8

// The speeds, slowest first.
const (
	SDR Speed = iota + 1
	DDR
	QDR
	FDR10
	FDR
	EDR
	HDR
	NDR
	XDR
)

// speeds gives each speed's name, the data rate of one lane in bits per second, and its rate of signalling in Gb/s.
var speeds = [...]struct {
	name             string
	lane, signalling float64
}{
	0: {"???", 0, 0}, SDR: {"SDR", 2e9, 2.5}, DDR: {"DDR", 4e9, 5}, QDR: {"QDR", 8e9, 10}, FDR10: {"FDR10", 10e9, 10.3125},
	FDR: {"FDR", 14.0625e9 * 64 / 66, 14.0625}, EDR: {"EDR", 25e9, 25.78125},
	HDR: {"HDR", 50e9, 53.125}, NDR: {"NDR", 100e9, 106.25}, XDR: {"XDR", 200e9, 212.5},
}

func (s Speed) String() string { return speeds[s].name }

// Rate is the width and speed at which a cable runs. A part that the file does not state is zero.
type Rate struct {
	Width int // lanes
	Speed Speed
}

// Bandwidth returns the data rate in one direction, or 0 if it is unknown.
func (r Rate) Bandwidth() units.Bandwidth {
	return units.Bandwidth(float64(r.Width) * speeds[r.Speed].lane / 8)
}

// String returns the rate as ibnetdiscover prints it, such as "4xEDR".
func (r Rate) String() string {
	if r.Width == 0 {
		return "unknown"
	}
	return strconv.Itoa(r.Width) + "x" + r.Speed.String()
}

// parseRate reads a word such as "4xEDR". A speed that it does not know is left zero.
func parseRate(word string) (Rate, bool) {
	word, _, _ = strings.Cut(word, ";") // a comment may touch it
	x := strings.IndexAny(word, "xX")
	if x < 0 {
		return Rate{}, false
	}
	width, ok := number(word[:x])
	if !ok || width < 1 || width > 12 {
		return Rate{}, false
	}
	for s := SDR; s <= XDR; s++ {
		if strings.EqualFold(word[x+1:], s.String()) {
			return Rate{width, s}, true
		}
	}
	return Rate{Width: width}, true
}

// or fills in the unknown parts of r from other.
func (r Rate) or(other Rate) Rate {
	if r.Width == 0 {
		r.Width = other.Width
	}
	if r.Speed == 0 {
		r.Speed = other.Speed
	}
	return r
}

// agreed returns the rate of a cable whose ends state r and other: the most that both can do.
func (r Rate) agreed(other Rate) Rate {
	r, other = r.or(other), other.or(r)
	return Rate{min(r.Width, other.Width), min(r.Speed, other.Speed)}
}

// withMask applies one of ibsim's options: w, s or e, for width, speed or extended speed.
// Its value is a bit mask of what the port allows, of which a link takes the best.
func (r Rate) withMask(option byte, value string) (Rate, bool) {
	mask, err := strconv.ParseUint(value, 0, 8)
	best := Speed(bits.Len64(mask))
	switch {
	case err != nil:
		return r, false
	case mask == 0:
	case option == 'w' && mask < 32:
		r.Width = 0
		for bit, width := range [...]int{1, 4, 8, 12, 2} {
			if mask>>bit&1 == 1 {
				r.Width = max(r.Width, width)
			}
		}
	case option == 's' && mask < 8:
		if r.Speed < FDR { // an extended speed wins
			r.Speed = SDR + best - 1
		}
	case option == 'e' && mask < 32:
		r.Speed = FDR + best - 1
	default:
		return r, false
	}
	return r, true
}
