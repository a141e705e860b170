package text

// Point is a cell's position.
type Point struct {
	X, Y int
}

// Block is lines, and where the cursor stands in them if something is being typed.
type Block struct {
	Lines  []Line
	Cursor *Point
}

// Add appends lines.
func (b *Block) Add(lines ...Line) { b.Lines = append(b.Lines, lines...) }

// AddWithCursor appends a line that has the cursor in it.
func (b *Block) AddWithCursor(line Line, x int) {
	b.Cursor = &Point{X: x, Y: len(b.Lines)}
	b.Add(line)
}
