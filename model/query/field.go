// Package query selects, orders and groups pools by their fields and settings.
package query

import (
	"fmt"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

// Cell is one field of one pool.
type Cell struct {
	// Text is what a query is compared with, and Shown, when it is not empty, what a table prints.
	Text, Shown string
	Number      float64
	Numeric     bool
	// Set is false when the pool has no value. Applies is false when its provider has no such setting.
	Set, Applies bool
	Default      bool
	// Unknown is set when the pool has a value that pooldeck does not know. Unread is the failure behind that, if any.
	Unknown bool
	Unread  string
}

// The built-in fields that code treats specially.
const (
	keyName     = "name"
	keyCluster  = "cluster"
	keyLocation = "location"
	keyScope    = "scope"
	keyID       = "id"
	keyMachine  = "machine"
)

func (c Cell) String() string {
	switch {
	case c.Shown != "":
		return c.Shown
	case !c.Set:
		return "-"
	case c.Default:
		return c.Text + "*"
	}
	return c.Text
}

// Field is anything that can be a column or be tested by a query.
type Field struct {
	Key, Title string
	Kind       settings.Kind
	// InAddress is set for the fields that no edit can change.
	InAddress bool
	// NeedsUsage is set for the fields that are not whole without a cluster's Kubernetes API.
	NeedsUsage bool
	// Choices, when not empty, are all the values there are.
	Choices []string
	Of      func(*model.Pool) Cell

	convert func(string) (string, error)
}

// Catalog knows the fields of every provider.
type Catalog struct {
	Schemas []*model.Schema
	builtIn []Field
}

// NewCatalog makes a catalog.
func NewCatalog(schemas []*model.Schema) *Catalog {
	catalog := &Catalog{Schemas: schemas}
	var states []string
	for _, state := range model.States {
		states = append(states, string(state))
	}
	part := func(key, title string, choices []string, of func(*model.Pool) string) Field {
		cell := func(p *model.Pool) Cell { return text(of(p)) }
		return Field{Key: key, Title: title, InAddress: true, Choices: choices, Of: cell}
	}
	fields := []Field{
		part("name", "POOL", nil, func(p *model.Pool) string { return p.Name }),
		part("cluster", "CLUSTER", nil, func(p *model.Pool) string { return p.Cluster }),
		part("provider", "CLOUD", catalog.Providers(), func(p *model.Pool) string { return p.Provider }),
		part("location", "LOCATION", nil, func(p *model.Pool) string { return p.Location }),
		part("scope", "SCOPE", nil, func(p *model.Pool) string { return p.Scope }),
		part("id", "ADDRESS", nil, func(p *model.Pool) string { return p.String() }),
		{Key: "state", Title: "STATE", Choices: states, Of: stateCell},
		{Key: "nodes", Title: "NODES", Kind: settings.Int, Of: nodesCell},
		{Key: "range", Title: "RANGE", Of: rangeCell},
		{Key: "machine", Title: "MACHINE", Of: machineCell},
		skewField, clusterVersionField, problemField,
	}
	for _, resource := range describe.Resources {
		fields = append(fields, resourceField("allocatable.", resource, false))
		if resource.Name != "pods" {
			fields = append(fields, resourceField("reserved.", resource, true))
		}
	}
	catalog.builtIn = append(fields, nodeField, requestedField(describe.CPU), requestedField(describe.Memory))
	return catalog
}

// Providers names the clouds.
func (c *Catalog) Providers() []string {
	var names []string
	for _, schema := range c.Schemas {
		names = append(names, schema.Provider)
	}
	return names
}

var synonyms = map[string]string{"pool": "name", "cloud": "provider", "project": "scope", "profile": "scope",
	"region": "location", "address": "id", "status": "state", "allocatableephemeral-storage": "allocatable.storage"}

// Field finds a field by any of its spellings. A misspelt one is an error, not an empty column.
func (c *Catalog) Field(name string) (Field, error) {
	folded := words.Fold(name)
	if key, ok := synonyms[folded]; ok {
		folded = words.Fold(key)
	}
	if i := slices.IndexFunc(c.builtIn, func(f Field) bool { return words.Fold(f.Key) == folded }); i >= 0 {
		return c.builtIn[i], nil
	}
	return c.setting(name)
}

// Fields finds several.
func (c *Catalog) Fields(names ...string) ([]Field, error) {
	var fields []Field
	for _, name := range names {
		name = strings.TrimSpace(name)
		if name == "" {
			continue
		}
		field, err := c.Field(name)
		if err != nil {
			return nil, err
		}
		fields = append(fields, field)
	}
	return fields, nil
}

// Keys lists every field and setting key, sorted.
func (c *Catalog) Keys() []string {
	var keys []string
	for _, field := range c.builtIn {
		keys = append(keys, field.Key)
	}
	for _, schema := range c.Schemas {
		keys = append(keys, schema.Keys()...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (c *Catalog) setting(name string) (Field, error) {
	var field Field
	refs := map[*model.Schema]settings.Ref{}
	for _, schema := range c.Schemas {
		ref, ok := schema.Lookup(name)
		switch {
		case !ok:
			continue
		case ref.Whole():
			return Field{}, fmt.Errorf("%s holds several values; name one, as in %s.KEY", name, ref.Key)
		case len(ref.Row.Keys) > 0 && !slices.Contains(ref.Row.Keys, ref.Row.SubKey(ref.Key)):
			err := ref.Row.CheckSubKey(ref.Key)
			if err != nil {
				return Field{}, err
			}
		}
		refs[schema] = ref
		if field.Key == "" {
			field = Field{Key: ref.Key, Title: ref.Key, Kind: ref.Row.Kind, convert: ref.Convert}
		}
	}
	if field.Key == "" {
		return Field{}, fmt.Errorf("there is no field or setting %q%s",
			name, words.Suggest(name, c.Keys(), "docs/settings.md lists the settings"))
	}
	if field.Key == settings.KeyVersion || field.Key == settings.KeySize {
		field.Title = strings.ToUpper(field.Key)
	}
	field.Of = func(pool *model.Pool) Cell {
		ref, applies := refs[pool.Schema]
		if applies && ref.Key != field.Key {
			return twinCell(pool, ref, field)
		}
		value, isDefault := pool.Effective(field.Key, ref.Row)
		cell := Cell{Text: field.Kind.Show(value.Text), Set: value.Set, Default: isDefault, Applies: applies || value.Set}
		if cell.Set {
			cell.Number, cell.Numeric = number(field.Kind, value.Text)
		} else {
			cell.Unknown, cell.Unread = pool.UnknownValue(field.Key, ref.Row)
			cell.Applies = cell.Applies || cell.Unknown
		}
		return cell
	}
	return field, nil
}

// twinCell reads a setting that one provider holds as a switch and another as a port number.
func twinCell(pool *model.Pool, ref settings.Ref, field Field) Cell {
	value, isDefault := pool.Effective(ref.Key, ref.Row)
	for _, candidate := range []string{"0", "10255"} {
		if converted, err := ref.Convert(candidate); err == nil && converted == value.Text {
			n, numeric := number(field.Kind, candidate)
			return Cell{Text: candidate, Number: n, Numeric: numeric, Set: true, Applies: true, Default: isDefault}
		}
	}
	return Cell{Applies: true}
}

func number(kind settings.Kind, text string) (float64, bool) {
	if kind != settings.Version {
		return kind.Number(text)
	}
	var packed float64
	numbers := model.VersionNumbers(text)
	for i, weight := range []float64{1e15, 1e12, 1e9, 1} {
		if i < len(numbers) {
			packed += float64(numbers[i]) * weight
		}
	}
	return packed, len(numbers) > 0
}

func text(value string) Cell { return Cell{Text: value, Set: true, Applies: true} }

func stateCell(pool *model.Pool) Cell {
	cell := text(string(pool.Phase()))
	cell.Number = float64(slices.Index(model.States, pool.Phase()))
	cell.Numeric = true
	if pool.State == model.Unknown && pool.ProviderState != "" {
		cell.Shown = cell.Text + " (" + pool.ProviderState + ")"
	}
	if shortfall := describe.NodeShortfall(pool); shortfall != "" && pool.Phase() == model.Running {
		cell.Shown = cell.Text + " (" + shortfall + ")"
		cell.Number -= 0.5 // before the healthy ones
	}
	if pool.Unfinished != nil {
		cell.Shown = cell.String() + " (unfinished)"
	}
	return cell
}

// nodesCell shows READY/TARGET, or one number when they agree.
func nodesCell(pool *model.Pool) Cell {
	size, ready := pool.Size(), pool.Ready()
	cell := Cell{
		Text:    ready.String(),
		Number:  float64(ready.N),
		Numeric: ready.Known,
		Set:     ready.Known,
		Applies: true,
	}
	if !ready.Known {
		cell.Unknown = true
		cell.Unread = pool.Unread.Size
	}
	cell.Shown = cell.Text
	if size.Known && size != ready {
		cell.Shown += "/" + size.String()
	}
	return cell
}

func rangeCell(pool *model.Pool) Cell {
	if !pool.Autoscaled() {
		return Cell{Applies: true}
	}
	high := pool.Settings.Count(settings.KeyMax)
	cell := text(pool.Settings.Count(settings.KeyMin).String() + "-" + high.String())
	cell.Number = float64(high.N)
	cell.Numeric = high.Known
	return cell
}

func machineCell(pool *model.Pool) Cell {
	if name := pool.Settings.Get(settings.KeyMachineType); name.Set {
		return text(name.Text)
	}
	if pool.Machine.CPUMillis == 0 {
		return Cell{Applies: true, Unknown: true}
	}
	return text(words.Millis(pool.Machine.CPUMillis) + " CPU " + words.Bytes(pool.Machine.MemoryBytes))
}

func resourceField(prefix string, resource describe.Resource, reserved bool) Field {
	key := prefix + resource.Name
	return Field{Key: key, Title: key, Kind: settings.Quantity, Of: func(pool *model.Pool) Cell {
		share := resource.Of(pool.Allocation())
		if !share.Known {
			return Cell{Shown: "?", Applies: true, Unknown: true, Unread: pool.Unread.Machine}
		}
		amount := share.Allocatable
		if reserved {
			amount = share.Kube + share.System
		}
		return Cell{
			Text:    resource.Show(share, amount),
			Number:  float64(amount) / resource.PerUnit,
			Numeric: true,
			Set:     true,
			Applies: true,
		}
	}}
}
