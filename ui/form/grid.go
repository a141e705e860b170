package form

import (
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// gutter is the room for the cursor and the marker, before a key.
const gutter = 3

func (f *Form) gridWidths(g *grid) (name, cell int) {
	const narrowestName, narrowestCell, widestCell = 20, 4, 14
	name = narrowestName
	for _, each := range g.names {
		name = max(name, text.Width(each)+1)
	}
	return name, min(max((f.fieldArea.Width-gutter-name)/len(g.Columns), narrowestCell), widestCell)
}

func (f *Form) gridHeading(title text.Line, g *grid) text.Line {
	nameWidth, cellWidth := f.gridWidths(g)
	line := title.Fit(gutter + nameWidth)
	for _, column := range g.Columns {
		line = line.Join(text.Of(text.Dim, "   "+column.Heading).Fit(cellWidth))
	}
	return line
}

func (f *Form) gridLine(g *grid, y int) text.Line {
	nameWidth, cellWidth := f.gridWidths(g)
	line := text.Space(gutter).Join(text.Of(text.Plain, g.names[y]).Fit(nameWidth))
	for x, cell := range g.cells[y] {
		marker := text.Space(2)
		if cell != nil {
			marker = f.marker(cell)
		}
		value := f.cellValue(cell, g.Columns[x].Key(g.names[y])).Clip(cellWidth - marker.Width() - len("[]"))
		// Brackets, so that the cell shows without colour too.
		if cell == f.focused() {
			value = text.Of(text.Badge, "["+value.String()+"]")
		} else {
			value = text.Space(1).Join(value)
		}
		line = line.Join(marker.Join(value).Fit(cellWidth))
	}
	return line
}

// cellValue is blank where the cloud has neither a setting nor a default.
func (f *Form) cellValue(cell *field, key string) text.Line {
	value, _, known := widget.Effective(f.pools[0], key, nil)
	hasDefault := known && len(f.pools) == 1
	switch {
	case cell == nil && hasDefault:
		return text.Of(text.Dim, value)
	case cell == nil:
		return nil
	case cell.removed, cell.text == "" && cell.changed():
		return text.Of(text.Warn, "unset")
	case cell.text != "":
		return text.Of(text.Strong, cell.text)
	case cell.varies:
		return text.Of(text.Dim, "differs")
	case hasDefault:
		return text.Of(text.Dim, value)
	}
	return text.Of(text.Dim, "-")
}
