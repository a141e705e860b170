package editor

import (
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/safetext"
	"pooldeck/model/settings"
	"pooldeck/model/snapshot"
)

const (
	instructions = "# Change, add or delete lines; a deleted line unsets its key. You confirm before anything is sent.\n" +
		"# An empty file cancels.\n"
	resumedRemark = "This is your unsent draft; only what you changed in it will be sent. " +
		"Empty the file to start from the pool as it is now."
	// remarkPrefix starts the comments that pooldeck adds, and takes away again.
	remarkPrefix = "# ! "
)

// draft is text that has not been sent, with the reading of the pool that it started from.
type draft struct {
	pool *model.Pool
	text string
}

func newDraft(pool *model.Pool) draft {
	return draft{pool: pool, text: "# " + safetext.Clean(pool.String()) + "\n" + instructions + settingsText(pool)}
}

func withRemark(remark, text string) string {
	return remarkPrefix + safetext.Clean(remark) + "\n" + text
}

func withoutRemarks(text string) string {
	for strings.HasPrefix(text, remarkPrefix) {
		_, text, _ = strings.Cut(text, "\n")
	}
	return text
}

// settingsText is a pool's settings as the editor gets them, with nothing that could act on a terminal.
func settingsText(pool *model.Pool) string {
	return safetext.EscapeControls(snapshot.Editable(pool.Schema, editable(pool)))
}

func editable(pool *model.Pool) settings.Values {
	return slices.DeleteFunc(slices.Clone(pool.Settings), func(entry *settings.Entry) bool {
		return pool.Schema.Row(entry.Key).Access != settings.Editable
	})
}

func (d draft) change() (plan.Change, error) {
	// The line for a remark is counted, so that a mistake's line number is right in the reopened file.
	wanted, err := snapshot.ParseEditable("\n" + d.text)
	if err != nil {
		return plan.Change{}, err
	}
	return plan.Change{Edits: differences(d.pool, wanted), KeepLimitKind: true}, nil
}

// differences keeps only what the operator changed, so that others' changes to the rest survive.
func differences(pool *model.Pool, wanted []settings.Edit) []settings.Edit {
	// A line that reads as it was written is no change, however odd its key or value.
	written, _ := snapshot.ParseEditable(settingsText(pool)) // it fails only for a pool without settings
	untouched := map[settings.Edit]bool{}
	for _, edit := range written {
		untouched[edit] = true
	}
	var set, unset []settings.Edit
	kept := map[string]bool{}
	for _, edit := range wanted {
		if untouched[edit] {
			kept[edit.Key] = true
			continue
		}
		ref, known := pool.Schema.Lookup(edit.Key)
		kept[ref.Key] = true
		if !known || !pool.Schema.Same(ref.Key, pool.Settings.Get(ref.Key), edit.Value) {
			set = append(set, settings.Assign(edit.Key, edit.Value)...)
		}
	}
	for _, entry := range editable(pool) {
		// Limits go by themselves when autoscaling is turned off.
		isLimit := entry.Key == settings.KeyMin || entry.Key == settings.KeyMax
		if !kept[entry.Key] && !isLimit {
			unset = append(unset, settings.Edit{Key: entry.Key})
		}
	}
	return append(unset, set...)
}
