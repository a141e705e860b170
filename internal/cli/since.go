package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pooldeck/internal/app"
	"pooldeck/internal/output"
	"pooldeck/internal/textfile"
	"pooldeck/model"
	"pooldeck/model/compare"
	"pooldeck/model/settings"
	"pooldeck/providers/saved"
)

type changeRecord struct {
	ID      string          `json:"id"`
	Event   compare.Event   `json:"event"`
	Changes []settings.Diff `json:"changes,omitempty"`
}

func (in *invocation) diffSince(
	ctx context.Context, a *app.App, path string, terms []string, format output.Format,
) error {
	match, err := a.Catalog.Parse(strings.Join(terms, " "))
	if err != nil {
		return err
	}
	file, err := a.ReadSaved(path)
	if err != nil {
		return err
	}
	fleet, err := in.fleetWithRollouts(ctx, a, match, glanceTime)
	if err != nil {
		return err
	}
	if match.NeedsUsage() {
		fleet = in.withUsage(ctx, a, match)
	}
	before, err := compare.Identify(saved.Latest(file.Pools), fleet)
	if err != nil {
		return fmt.Errorf("%s %w", textfile.Name(path), err)
	}
	incomplete := in.reportLeftOut(fleet, match)
	for _, gap := range file.Gaps {
		in.err.Linef("pooldeck: %s", gap.Cause)
		incomplete = &exit{exitIncomplete, "the earlier listing is incomplete, so a pool shown as added may have been there"}
	}
	var changes []compare.Change
	for _, change := range compare.Since(before, fleet) {
		if !match.Matches(change.Pool) && (change.Was == nil || !match.Matches(change.Was)) {
			continue
		}
		mayHold := func(source model.SourceStatus) bool { return compare.MayHold(source.ID, change.Pool) }
		if change.What == compare.Removed && !slices.ContainsFunc(fleet.Sources, mayHold) && !a.Hub.Offline {
			in.err.Linef("pooldeck: %s is not compared: %s is not among the sources read", change.Pool, change.Pool.Source())
			continue
		}
		changes = append(changes, change)
	}
	in.printChanges(changes, format)
	return verdict(incomplete, len(changes) > 0)
}

func (in *invocation) printChanges(changes []compare.Change, format output.Format) {
	if format == output.CSV {
		in.out.CSV(changesCSV(changes))
		return
	}
	if format.Structured() {
		records := []changeRecord{}
		for _, change := range changes {
			records = append(records, changeRecord{change.Pool.String(), change.What, change.Diff})
		}
		in.out.Value(format, records)
		return
	}
	if len(changes) == 0 {
		in.out.Linef("no differences")
	}
	for _, change := range changes {
		in.out.Linef("%-7s  %s", change.What, change.Pool)
		for _, diff := range change.Diff {
			in.out.Linef("           %s", change.Pool.Schema.ShowDiff(diff))
		}
	}
}
