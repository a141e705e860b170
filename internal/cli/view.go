package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pooldeck/internal/app"
	"pooldeck/internal/output"
	"pooldeck/model/query"
	"pooldeck/model/words"
)

// viewChoice is the flags that shape a list.
type viewChoice struct {
	name string
	spec query.ViewSpec
}

func viewFlags(cmd *cobra.Command) *viewChoice {
	choice := &viewChoice{}
	flags := cmd.Flags()
	flags.StringVar(&choice.name, "view", "", "start from the view with this `NAME` in the configuration")
	flags.StringSliceVar(&choice.spec.Columns, "columns", nil, "show this `LIST` of fields and setting keys")
	flags.StringVar(&choice.spec.Sort, "sort", "", "sort by `FIELD`; -FIELD is descending")
	flags.StringVar(&choice.spec.Group, "group", "", "group by `FIELD`, with totals: "+words.Either(query.Groupings))
	return choice
}

// resolveForDashboard starts from the default view unless one is named. A query replaces the default view's own,
// so that a pool which is asked for is never hidden by a filter that was not.
func (c *viewChoice) resolveForDashboard(a *app.App, terms []string) (query.View, error) {
	usesDefault := c.name == ""
	if usesDefault {
		c.name = a.Config.DefaultView
	}
	view, err := c.resolve(a, terms, nil)
	if err == nil && usesDefault && len(terms) > 0 {
		view.Query, err = a.Catalog.Parse(strings.Join(terms, " "))
	}
	return view, err
}

// resolve lays the flags and the query over the named view. Columns are used when neither names any.
func (c *viewChoice) resolve(a *app.App, terms, columns []string) (query.View, error) {
	base, ok := a.Config.Views[c.name]
	if !ok && c.name != "" {
		names := slices.Sorted(maps.Keys(a.Config.Views))
		advice := words.Suggest(c.name, names, "`pooldeck config` shows how to name one")
		return base, fmt.Errorf("there is no view %q%s", c.name, advice)
	}
	spec := c.spec
	spec.Query = strings.Join(append([]string{base.Query.Text}, terms...), " ")
	spec.Group = cmp.Or(spec.Group, base.Group)
	if len(spec.Columns) == 0 {
		spec.Columns = columns
	}
	view, err := a.Catalog.View(spec)
	if ok && len(c.spec.Columns) == 0 {
		view.Columns = base.Columns
	}
	if spec.Sort == "" {
		view.Sort = base.Sort
		view.Descending = base.Descending
	}
	// A row must say whose it is, whichever columns were asked for.
	if !slices.ContainsFunc(view.Columns, func(f query.Field) bool { return f.Key == "name" || f.Key == "id" }) {
		identity, _ := a.Catalog.Fields("name", "cluster")
		others := slices.DeleteFunc(slices.Clone(view.Columns), func(f query.Field) bool { return f.Key == "cluster" })
		view.Columns = append(identity, others...)
	}
	return view, err
}

// refuseUnused refuses the flags that a form of output has no place for.
func (c *viewChoice) refuseUnused(format output.Format, watch bool) error {
	switch {
	case watch && format != output.Table && format != output.JSON:
		return errors.New("--watch prints a line for each change; use -o table or -o json")
	case watch && (c.spec.Group != "" || c.spec.Sort != "" || len(c.spec.Columns) > 0):
		return errors.New("--watch prints a line for each change, as it comes; leave out --columns, --sort and --group")
	case c.spec.Group != "" && format.Structured():
		return fmt.Errorf("-o %s has no groups; leave out --group, or use -o csv or --sort %s", format, c.spec.Group)
	case len(c.spec.Columns) > 0 && format.Structured():
		return fmt.Errorf("-o %s prints whole records; leave out --columns, or use -o csv", format)
	}
	return nil
}

func defaultColumns(format output.Format) []string {
	switch format {
	case output.Wide:
		return query.WideColumns
	case output.CSV:
		return output.CSVColumns
	}
	return nil
}
