package query

import (
	"fmt"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/settings"
)

// requestedField is the percent of a pool's allocatable that its pods request. A query may leave the % out.
func requestedField(resource describe.Resource) Field {
	key := "requested." + resource.Name
	return Field{
		Key: key, Title: key, Kind: settings.Quantity, NeedsUsage: true,
		Of:      func(pool *model.Pool) Cell { return requestedCell(pool, resource) },
		convert: func(value string) (string, error) { return strings.TrimSuffix(value, "%"), nil },
	}
}

func requestedCell(pool *model.Pool, resource describe.Resource) Cell {
	usage, whyUnknown := pool.Usage()
	if usage == nil {
		return Cell{Shown: "?", Applies: true, Unknown: true, Unread: whyUnknown}
	}
	for _, request := range describe.Requests(usage) {
		if request.Name == resource.Name {
			text := fmt.Sprintf("%.0f", request.Percent())
			number, _ := settings.Quantity.Number(text) // what is compared is what is shown
			return Cell{Text: text, Shown: text + "%", Number: number, Numeric: true, Set: true, Applies: true}
		}
	}
	return Cell{Applies: true}
}

// NeedsUsage reports whether the query can be answered only once the clusters' pods have been read.
func (q Query) NeedsUsage() bool {
	return slices.ContainsFunc(q.terms, func(t term) bool { return t.field.NeedsUsage })
}

// NeedsUsage reports whether the view's query, columns or order need the clusters' pods.
func (v View) NeedsUsage() bool {
	inColumns := slices.ContainsFunc(v.Columns, func(column Field) bool { return column.NeedsUsage })
	return inColumns || v.Query.NeedsUsage() || v.Sort != nil && v.Sort.NeedsUsage
}
