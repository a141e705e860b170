package query

import (
	"strconv"

	"pooldeck/model"
	"pooldeck/model/settings"
)

var (
	// skewField is how many minor versions a pool is behind its control plane. It is negative for one that is ahead.
	skewField = Field{Key: "skew", Title: "SKEW", Kind: settings.Int, Of: skewCell}

	clusterVersionField = Field{
		Key: "clusterVersion", Title: "CLUSTER VERSION", Kind: settings.Version, Of: clusterVersionCell,
	}
)

func skewCell(pool *model.Pool) Cell {
	behind, known := model.MinorsBehind(pool.Version(), pool.Parent.Version)
	if !known {
		return Cell{Shown: "?", Applies: true, Unknown: true}
	}
	return Cell{Text: strconv.Itoa(behind), Number: float64(behind), Numeric: true, Set: true, Applies: true}
}

func clusterVersionCell(pool *model.Pool) Cell {
	if pool.Parent.Version == "" {
		return Cell{Shown: "?", Applies: true, Unknown: true}
	}
	cell := text(pool.Parent.Version)
	cell.Number, cell.Numeric = number(settings.Version, pool.Parent.Version)
	return cell
}
