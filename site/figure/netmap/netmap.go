// Package netmap draws a machine, coloured by the load on each direction of each link.
//
// A Map holds what to show: the level of every arc, the scale and the overlay. A layout says where
// things go, and there is one for each kind of machine. Fitted to a frame, a layout gives a scene.
package netmap

import (
	"math"
	"slices"

	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/result"
	"github.com/toruscope/toruscope/site/figure"
)

// View chooses among the layouts of a machine.
type View uint8

// The views.
const (
	Plan   View = iota // whichever flat layout suits the machine
	Solid              // a grid in three dimensions, to be turned; other machines get their Plan
	Matrix             // a cell for each pair of switches
)

// Options say what a map shows. The zero value shows the cabling.
type Options struct {
	Load   *Load
	View   View
	Plane  [2]int // the dimensions of a grid that run across and up; if equal, the two longest
	Filter Filter
	Log    bool
	// Min and Max fix the ends of the scale, so that several maps can share one. With Max 0 it fits the load.
	Min, Max float64
	Caption  string // follows the name of the metric in the legend
	Caveats  figure.Caveats
	Overlay  Overlay
}

// Map is the figure of a machine.
type Map struct {
	machine *topology.Machine
	options Options
	layout  layout
	scale   figure.Scale
	levels  []uint8 // by arc, up to the last that is coloured
	peaks   []uint8 // by switch, made when first needed

	busiest *topology.Arc // nil if there is no load, or the map is not about it
	ties    int           // other arcs that are as busy
	caveats figure.Caveats
}

// layout is an arrangement of a machine that does not depend on its load.
type layout interface {
	// height returns the height that suits a width, up to a limit.
	height(width, limit float64) float64
	// showsNodes reports whether the nodes' own cables are drawn beside the links.
	showsNodes() bool
	fit(m *Map, area figure.Rect, viewpoint figure.Viewpoint) scene
}

// scene is a layout at one size and from one point of view.
type scene interface {
	draw(s figure.Surface, theme *figure.Theme)
	legend(theme *figure.Theme) figure.Legend
	pick(figure.Point) figure.Target
	// spot returns the place of a switch, and the radius of a ring around it.
	spot(topology.Switch) (figure.Point, float64)
	// course returns the lines along which a link is drawn, each in the direction of travel.
	course(topology.Link) [][]figure.Point
	// zoomLimit returns the magnification past which there is no more to see.
	zoomLimit() float64
}

// New returns the map of a machine.
func New(machine *topology.Machine, o Options) *Map {
	return newMap(machine, o, chooseLayout(machine, o))
}

// With returns a map of the same machine. It is quicker than New, since it keeps the layout if it can.
func (m *Map) With(o Options) *Map {
	if o.View != m.options.View || o.Plane != m.options.Plane {
		return New(m.machine, o)
	}
	return newMap(m.machine, o, m.layout)
}

func newMap(machine *topology.Machine, o Options, l layout) *Map {
	m := &Map{machine: machine, options: o, layout: l}
	if o.Load == nil {
		m.colourCabling()
	} else {
		m.colourLoad()
		m.findBusiest()
	}
	for _, l := range slices.Concat(o.Overlay.Route, o.Overlay.Loop) {
		m.levels[l] = 0 // the overlay's arrow takes the place of the link's own
	}
	return m
}

// Past these sizes, lines between places are a blur.
const maxGraphLinks, maxGraphNodes, maxStarNodes = 24_000, 1024, 256

// OnlyMatrix reports whether a machine has too many links for any other view.
func OnlyMatrix(m *topology.Machine) bool { return m.Grid == nil && m.Links() > maxGraphLinks }

func chooseLayout(m *topology.Machine, o Options) layout {
	switch {
	case m.Switches() == 1 && m.Nodes() > maxStarNodes:
		return nodeCells{m}
	case m.Switches() == 1:
		return placeStar(m)
	case o.View == Matrix, OnlyMatrix(m):
		return switchPairs{m}
	case m.Grid != nil && o.View == Solid:
		return newSolid(m)
	case m.Grid != nil:
		return gridLayout(m, o.Plane)
	case m.Name == topology.Hypercube:
		return placeHypercube(m)
	case m.Name == topology.Dragonfly, m.Name == topology.Cascade:
		return placeDragonfly(m)
	case m.Name == topology.DragonflyPlus:
		return placeDragonflyPlus(m)
	case m.Name == topology.FullyConnected:
		return placeCircle(m, "")
	case layered(m):
		return placeLayers(m)
	}
	return placeByStress(m)
}

// Load returns the traffic on show, or nil.
func (m *Map) Load() *result.Load {
	if m.options.Load == nil {
		return nil
	}
	return &m.options.Load.Load
}

// Range returns the least load above zero and the greatest, of the arcs that the map colours.
func (m *Map) Range() (low, high float64) {
	low = math.Inf(1)
	first, end := m.coloured()
	m.eachBatch(first, end, func(_ topology.Arc, values []float64) {
		for _, v := range values { // min and max of floats are calls in WebAssembly
			if v > high {
				high = v
			}
			if v > 0 && v < low {
				low = v
			}
		}
	})
	return min(low, high), high
}

// Title implements figure.Figure.
func (m *Map) Title() string {
	if m.options.Load == nil {
		return "Cabling of the " + m.machine.Describe()
	}
	return m.scale.Label + ", on the " + m.machine.Describe()
}

// Height implements figure.Figure.
func (m *Map) Height(width float64) float64 {
	limit := figure.Clamp(width*0.53, 420, 680)
	height := m.layout.height(width-2*margin, limit)
	area := figure.Rect{X: margin, Y: margin, W: width - 2*margin, H: height}
	return math.Round(margin + height + m.footHeight(width, m.legend(m.layout.fit(m, area, figure.Viewpoint{}), figure.Light)))
}

const margin, scaleWidth = 8, 320

// legendPlace returns the offset and width of the keys, which go beside the scale if there is room.
func (m *Map) legendPlace(width float64) (figure.Point, float64) {
	switch width -= 2 * margin; {
	case m.options.Load == nil:
		return figure.Point{}, width
	case width < 2*scaleWidth:
		return figure.Pt(0, figure.ScaleHeight), width
	}
	return figure.Pt(scaleWidth+32, 0), width - scaleWidth - 32
}

func (m *Map) footHeight(width float64, legend figure.Legend) float64 {
	offset, room := m.legendPlace(width)
	height := offset.Y + legend.Height(room)
	if m.options.Load != nil {
		height = max(height, figure.ScaleHeight)
	}
	return height + m.caveats.Height(width-2*margin) + 2*margin
}

func (m *Map) legend(sc scene, theme *figure.Theme) figure.Legend {
	return slices.Concat(sc.legend(theme), m.busiestKey(theme), m.overlayLegend(theme))
}

// fit returns the scene in a frame, and the area above the legend. The area does not follow the viewpoint,
// although the legend does, lest the picture jump while zooming.
func (m *Map) fit(f figure.Frame) (scene, figure.Rect) {
	area := figure.Rect{X: margin, Y: margin, W: f.Width - 2*margin, H: f.Height}
	for range 2 { // the legend and the area depend on each other, slightly
		area.H = max(20, f.Height-margin-m.footHeight(f.Width, m.legend(m.layout.fit(m, area, figure.Viewpoint{}), f.Theme)))
	}
	return m.layout.fit(m, area, f.Viewpoint), area
}

// Draw implements figure.Figure.
func (m *Map) Draw(s figure.Surface, f figure.Frame) {
	sc, area := m.fit(f)
	s.Clip(area.Grow(margin / 2))
	sc.draw(s, f.Theme)
	m.drawBusiest(s, sc, f.Theme)
	m.drawOverlay(s, sc, area, f.Theme)
	s.Unclip()

	corner := figure.Pt(margin, area.Bottom()+margin)
	offset, room := m.legendPlace(f.Width)
	if m.options.Load != nil {
		width := float64(scaleWidth)
		if offset.X == 0 {
			width = min(room, 1.5*scaleWidth)
		}
		m.scale.Draw(s, corner, width, f.Theme)
		m.explainBlank(s, corner.Add(figure.Pt(36, 24)), width-36, f.Theme)
	}
	m.legend(sc, f.Theme).Draw(s, corner.Add(offset), room, f.Theme)
	width := f.Width - 2*margin
	m.caveats.Draw(s, figure.Pt(margin, f.Height-margin/2-m.caveats.Height(width)), width, f.Theme)
}

// explainBlank says, where the colour bar would be, why no link has a colour.
func (m *Map) explainBlank(s figure.Surface, at figure.Point, width float64, theme *figure.Theme) {
	if m.scale.Max > 0 {
		return
	}
	why := "No traffic crossed these links."
	switch first, _ := m.coloured(); {
	case m.options.Load.Metric == Queueing:
		why = "Nothing had to queue on these links."
	case m.options.Load.Metric == Utilisation && m.options.Load.Rate(first) == 0:
		why = "Nothing limits these links."
	}
	s.Text(at, theme.Label().Shorten(why, width), theme.Label())
}

// Steer implements figure.Steerable. A drag turns a solid, and pans any other view.
func (m *Map) Steer(g figure.Gesture, f figure.Frame) figure.Viewpoint {
	sc, area := m.fit(f)
	viewpoint := f.Viewpoint
	if _, turns := m.layout.(*solid); turns && !g.Alt {
		viewpoint.Yaw += g.Drag.X / 150
		viewpoint.Pitch = figure.Clamp(viewpoint.Pitch+g.Drag.Y/150, -math.Pi/2-firstPitch, math.Pi/2-firstPitch)
		g.Drag = figure.Point{}
	}
	return viewpoint.Moved(g, area, sc.zoomLimit())
}
