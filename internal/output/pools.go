package output

import (
	"encoding/json"
	"strings"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/query"
	"pooldeck/model/settings"
	"pooldeck/model/snapshot"
)

// Pools prints a listing.
func (p *Printer) Pools(format Format, pools []*model.Pool, view query.View) {
	switch format {
	case JSON, YAML:
		list := p.List(format)
		for _, pool := range pools {
			list.Add(snapshot.Of(pool))
		}
		list.End()
	case CSV:
		p.PoolsCSV(pools, view.Columns)
	default:
		p.poolTable(pools, view)
	}
}

func (p *Printer) poolTable(pools []*model.Pool, view query.View) {
	table := p.NewTable()
	row := make([]string, len(view.Columns))
	for i, column := range view.Columns {
		row[i] = column.Title
	}
	table.Add(row...)
	add := func(pools []*model.Pool) {
		for _, pool := range pools {
			for i, column := range view.Columns {
				row[i] = column.Of(pool).String()
			}
			table.Add(row...)
		}
	}
	if view.Group == "" {
		add(pools)
	} else {
		for _, group := range view.Groups(pools) {
			table.Add("")
			table.Add(group.Name + ": " + group.Totals())
			add(group.Pools)
		}
	}
	table.Print()
}

// Pool prints one pool.
func (p *Printer) Pool(format Format, pool *model.Pool) {
	switch format {
	case JSON, YAML:
		p.Value(format, snapshot.Of(pool))
	case RawJSON:
		p.Value(JSON, json.RawMessage(pool.Schema.Redact(pool.Raw.JSON())))
	default:
		p.describe(pool, format == Wide)
	}
}

func (p *Printer) describe(pool *model.Pool, withDefaults bool) {
	rows := append(statusRows(pool), []string{""})
	for _, entry := range pool.Settings {
		rows = append(rows, []string{entry.Key, pool.Schema.Show(entry.Key, settings.Is(entry.Text))})
	}
	if withDefaults {
		rows = append(rows, defaultRows(pool)...)
	}
	p.Table(rows)
}

func statusRows(pool *model.Pool) [][]string {
	state := string(pool.Phase())
	if pool.ProviderState != "" && pool.ProviderState != state {
		state += " (" + pool.ProviderState + ")"
	}
	rows := [][]string{
		{"id", pool.String()}, {"state", state}, {"nodes", pool.Ready().String() + " ready of " + pool.Size().String()},
	}
	for _, message := range pool.Messages {
		rows = append(rows, []string{"cause", message})
	}
	if pool.Unfinished != nil {
		rows = append(rows, []string{"cause", describe.Unfinished(*pool.Unfinished)})
	}
	if pool.ReadOnly != "" {
		rows = append(rows, []string{"readOnly", pool.ReadOnly})
	}
	for _, resource := range describe.Resources {
		share := resource.Of(pool.Allocation())
		rows = append(rows, []string{"allocatable." + resource.Name, resource.Show(share, share.Allocatable)})
	}
	rows = append(rows, requestedRows(pool)...)
	for _, detail := range pool.Details() {
		rows = append(rows, []string{"details." + detail.Key, detail.Text})
	}
	return rows
}

func defaultRows(pool *model.Pool) [][]string {
	var rows [][]string
	for _, key := range pool.Schema.Keys() {
		if strings.HasSuffix(key, ".") {
			continue
		}
		if value, isDefault := pool.Effective(key, pool.Schema.Row(key)); isDefault {
			rows = append(rows, []string{key, value.Text + " (default)"})
		}
	}
	return rows
}
