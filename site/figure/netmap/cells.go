package netmap

import (
	"math"
	"strconv"

	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/site/figure"
)

// cells is a square of n by n cells, for machines with too many links to draw as lines.
type cells struct {
	m         *Map
	n         int
	area, box figure.Rect
	zoom      float64
}

const cellBand = 18 // for labels, to the left and above

func fitCells(m *Map, n int, area figure.Rect, viewpoint figure.Viewpoint) cells {
	whole, zoom := viewpoint.Stretch(area), viewpoint.X.Zoom()
	side := (min(area.W, area.H) - cellBand) * zoom
	box := figure.Rect{X: whole.Centre().X - side/2 + cellBand/2, Y: whole.Centre().Y - side/2 + cellBand/2, W: side, H: side}
	return cells{m, n, area, box, zoom}
}

func (c cells) size() float64 { return c.box.W / float64(c.n) }

func (c cells) zoomLimit() float64 { return max(2, 24*c.zoom/c.size()) }

func (c cells) centre(column, row int) figure.Point {
	return figure.Pt(c.box.X+(float64(column)+0.5)*c.size(), c.box.Y+(float64(row)+0.5)*c.size())
}

func (c cells) ring() float64 { return max(4, 0.7*c.size()) }

// index returns the column or row at a distance from the corner.
func (c cells) index(distance float64) int { return figure.Clamp(int(distance/c.size()), 0, c.n-1) }

// paint draws the cells that fill puts in. Cells under two pixels wide are pooled, so that none is lost to view.
func (c cells) paint(s figure.Surface, theme *figure.Theme, fill func(put func(column, row int, level uint8))) {
	pool := int(math.Ceil(2 / c.size()))
	pixel := c.size() * float64(pool)
	x0, x1 := c.index(c.area.X-c.box.X)/pool, c.index(c.area.Right()-c.box.X)/pool
	y0, y1 := c.index(c.area.Y-c.box.Y)/pool, c.index(c.area.Bottom()-c.box.Y)/pool
	raster := figure.NewRaster(x1-x0+1, y1-y0+1, c.m.rasterPalette(theme))
	fill(func(column, row int, level uint8) { raster.Raise(column/pool-x0, row/pool-y0, level+1) })
	figure.FillRect(s, c.box, theme.Panel)
	s.Image(figure.Rect{
		X: c.box.X + float64(x0)*pixel, Y: c.box.Y + float64(y0)*pixel, W: float64(raster.Width) * pixel, H: float64(raster.Height) * pixel,
	}, raster)
}

// switchPairs is the layout with a row for each switch that links leave, and a column for each that they reach.
type switchPairs struct{ machine *topology.Machine }

func (switchPairs) showsNodes() bool { return false }

func (switchPairs) height(width, limit float64) float64 { return min(width, limit) }

func (l switchPairs) fit(m *Map, area figure.Rect, viewpoint figure.Viewpoint) scene {
	return &pairScene{fitCells(m, l.machine.Switches(), area, viewpoint), l.machine}
}

type pairScene struct {
	cells
	machine *topology.Machine
}

func (sc *pairScene) draw(s figure.Surface, theme *figure.Theme) {
	sc.paint(s, theme, func(put func(column, row int, level uint8)) {
		for from := range sc.n {
			if sc.m.coloursNodes() {
				put(from, from, sc.m.switchLevels()[from])
			}
			for l := sc.machine.First[from]; l < sc.machine.First[from+1]; l++ {
				if to := sc.machine.To[l]; to != topology.NoSwitch {
					put(int(to), from, sc.m.linkLevel(l))
				}
			}
		}
	})
	labels, font := figure.Labeller{Surface: s, Bounds: sc.area.Grow(2)}, theme.Label().Aligned(figure.Middle)
	upright := font
	upright.Upright = true
	for _, v := range (figure.Axis{Max: float64(sc.n - 1)}).Ticks(min(sc.n-1, 8)) {
		i := int(v)
		labels.Try(figure.Pt(sc.centre(i, i).X, sc.box.Y-9), strconv.Itoa(i), font)
		labels.Try(figure.Pt(sc.box.X-9, sc.centre(i, i).Y), strconv.Itoa(i), upright)
	}
}

func (sc *pairScene) legend(*figure.Theme) figure.Legend {
	if sc.m.coloursNodes() {
		return figure.Legend{{Text: "The diagonal shows each switch's busiest node"}}
	}
	return figure.Legend{{Text: "A link leads from the switch of its row to that of its column"}}
}

func (sc *pairScene) spot(s topology.Switch) (figure.Point, float64) {
	return sc.centre(int(s), int(s)), sc.ring()
}

func (sc *pairScene) course(l topology.Link) [][]figure.Point {
	to := sc.machine.Meant(l)
	if to == topology.NoSwitch {
		return nil
	}
	at, reach := sc.centre(int(to), int(sc.machine.From(l))), figure.Pt(sc.ring(), 0)
	return [][]figure.Point{{at.Sub(reach), at.Add(reach)}}
}

func (sc *pairScene) pick(at figure.Point) figure.Target {
	p := newPicker(sc.m, at, sc.ring())
	for from := sc.index(at.Y - sc.box.Y - 2); from <= sc.index(at.Y-sc.box.Y+2); from++ {
		p.trySwitch(topology.Switch(from), sc.centre(from, from), 0)
		for l := sc.machine.First[from]; l < sc.machine.First[from+1]; l++ {
			if to := sc.machine.Meant(l); to != topology.NoSwitch {
				p.tryLink(l, []figure.Point{sc.centre(int(to), from)})
			}
		}
	}
	return p.target
}

// nodeCells is the layout of a large star: a cell for each node, row by row.
type nodeCells struct{ machine *topology.Machine }

func (nodeCells) showsNodes() bool { return true }

func (nodeCells) height(width, limit float64) float64 { return min(width, limit) }

func (l nodeCells) fit(m *Map, area figure.Rect, viewpoint figure.Viewpoint) scene {
	return nodeCellScene{fitCells(m, int(math.Ceil(math.Sqrt(float64(l.machine.Nodes())))), area, viewpoint)}
}

type nodeCellScene struct{ cells }

func (sc nodeCellScene) draw(s figure.Surface, theme *figure.Theme) {
	sc.paint(s, theme, func(put func(column, row int, level uint8)) {
		for n := range sc.m.machine.Nodes() {
			put(n%sc.n, n/sc.n, sc.m.nodeLevel(n))
		}
	})
}

func (sc nodeCellScene) legend(*figure.Theme) figure.Legend {
	legend := figure.Legend{{Text: "Nodes from the top left, " + strconv.Itoa(sc.n) + " to a row"}}
	if sc.m.options.Load != nil && sc.m.options.Filter == AllLinks {
		legend = append(legend, figure.Key{Text: "Each shows the busier direction of its cable"})
	}
	return legend
}

func (sc nodeCellScene) spot(topology.Switch) (figure.Point, float64) {
	return figure.Pt(sc.box.X-cellBand/2, sc.box.Y-cellBand/2), 4
}

func (sc nodeCellScene) nodeSpot(n topology.Node) (figure.Point, float64) {
	return sc.centre(int(n)%sc.n, int(n)/sc.n), sc.ring()
}

func (nodeCellScene) course(topology.Link) [][]figure.Point { return nil }

func (sc nodeCellScene) pick(at figure.Point) figure.Target {
	if n := sc.index(at.Y-sc.box.Y)*sc.n + sc.index(at.X-sc.box.X); sc.box.Contains(at) && n < sc.m.machine.Nodes() {
		return figure.Target{Kind: figure.Node, Index: n}
	}
	return figure.Target{}
}
