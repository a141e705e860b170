package saved

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/compare"
	"pooldeck/model/snapshot"
	"pooldeck/model/words"
	"pooldeck/providers"
)

// File is what a saved file holds.
type File struct {
	// Pools are in the order of the file, which may hold several readings of one pool.
	Pools []*model.Pool
	// Gaps say why pools may be missing.
	Gaps []Gap
	// Skipped tells of the lines that were passed over.
	Skipped []string
}

// Gap is a sign in a file that it lacks some pools of a source. Its cause is worded to follow the file's name.
type Gap struct {
	Source model.SourceID
	Cause  string
}

// reader collects a File from its documents.
type reader struct {
	File
	providers []providers.Provider
	schemas   []*model.Schema
	// failures are the errors that were saved in place of some pools.
	failures []string
	// removedAt is how many pools had been read when a watch log said that one was gone.
	removedAt map[string]int
	// sawEmptyList is set by a list that rightly holds no pools.
	sawEmptyList bool
}

// Read reads API replies, vendor CLI output, a snapshot or a watch log.
// Its errors are worded to follow the file's name.
func Read(text string, all []providers.Provider) (File, error) {
	r := &reader{providers: all, removedAt: map[string]int{}}
	for _, provider := range all {
		r.schemas = append(r.schemas, provider.Schema())
	}
	text, strays := blankStrayLines(text, shellPrompt(r.schemas))
	for _, line := range strays {
		r.noteStray(line)
	}
	found, err := documents(text)
	if err != nil {
		return File{}, r.explain(err)
	}
	if len(found) == 0 {
		return File{}, r.explain(errors.New("is empty; save the output again"))
	}
	for _, document := range found {
		if err := r.read(document); err != nil {
			return File{}, err
		}
	}
	explainsNoPools := len(r.failures) == 0 && (len(r.Gaps) > 0 || r.sawEmptyList)
	if len(r.Pools) == 0 && !explainsNoPools {
		return File{}, r.explain(r.errNoPools())
	}
	if found[len(found)-1].Get("nextPageToken").Str != "" {
		r.failures = append(r.failures, "ends with a nextPageToken, so later pages are missing")
	}
	r.addFailures()
	r.dropRemoved()
	return r.File, nil
}

// errNoPools is the failure to open a file that is not about pools.
func (r *reader) errNoPools() error {
	var commands []string
	for _, schema := range r.schemas {
		commands = append(commands, "`"+schema.Listing.Command+"`")
	}
	commands = append(commands, "`pooldeck list -o json`")
	return errors.New("holds no node pools; save the output of " + words.Either(commands))
}

// explain prefers a saved error, which is the likely cause of any other.
func (r *reader) explain(err error) error {
	if len(r.failures) > 0 {
		return errors.New(r.failures[0])
	}
	return err
}

func (r *reader) noteStray(line strayLine) {
	// A CLI may tell of places that did not answer only in a warning.
	partial := strings.Contains(line.text, "did not respond") || strings.Contains(line.text, "incomplete")
	switch {
	case !cliMessage.MatchString(line.text):
		// The command is not repeated, because it may hold a key.
		r.Skipped = append(r.Skipped, fmt.Sprintf("line %d is a shell prompt, and is skipped", line.number))
	case strings.HasPrefix(line.text, "ERROR") || partial:
		r.failures = append(r.failures, fmt.Sprintf("says on line %d: %s", line.number, line.text))
	default:
		r.Skipped = append(r.Skipped, fmt.Sprintf("line %d is skipped: %s", line.number, line.text))
	}
}

func (r *reader) read(document gjson.Result) error {
	if document.IsArray() {
		items := document.Array()
		r.sawEmptyList = r.sawEmptyList || len(items) == 0
		for _, item := range items {
			if err := r.read(item); err != nil {
				return err
			}
		}
		return nil
	}
	if snapshot.Is(document) {
		return r.readRecord(document)
	}
	return r.readReply(document)
}

func (r *reader) readRecord(record gjson.Result) error {
	pool, err := snapshot.Open(record, r.schemas)
	if err != nil {
		return err
	}
	r.Pools = append(r.Pools, pool)
	if compare.Event(record.Get("event").Str) == compare.Removed {
		r.removedAt[logIdentity(pool)] = len(r.Pools)
	}
	return nil
}

func logIdentity(pool *model.Pool) string { return cmp.Or(string(pool.Key), pool.ByID()) }

func (r *reader) dropRemoved() {
	var kept []*model.Pool
	for i, pool := range r.Pools {
		if i >= r.removedAt[logIdentity(pool)] {
			kept = append(kept, pool)
		}
	}
	r.Pools = kept
}

func (r *reader) readReply(reply gjson.Result) error {
	var pools []*model.Pool
	for _, provider := range r.providers {
		var err error
		pools, err = provider.Open(reply)
		if err != nil {
			return fmt.Errorf("is not what %s sends: %w", provider.Schema().Title, err)
		}
		if len(pools) > 0 {
			break
		}
	}
	r.Pools = append(r.Pools, pools...)
	for _, schema := range r.schemas {
		if field := schema.Listing.Unreached; field != "" {
			r.noteUnreached(reply.Get(field), schema)
		}
	}
	if len(pools) > 0 {
		return nil
	}
	if failure := errorIn(reply); failure != "" {
		r.failures = append(r.failures, "holds an error reply: "+failure)
	}
	for _, schema := range r.schemas {
		r.sawEmptyList = r.sawEmptyList || reply.Get(schema.Listing.Pools).IsArray()
	}
	return nil
}

// noteUnreached covers every project, because a reply does not say whose zones it could not list.
func (r *reader) noteUnreached(places gjson.Result, schema *model.Schema) {
	var names []string
	for _, place := range places.Array() {
		names = append(names, place.String())
	}
	if len(names) > 0 {
		source := model.SourceID{Provider: schema.Provider, Scope: model.EveryScope}
		r.Gaps = append(r.Gaps, Gap{source, "says that " + schema.Title + " could not reach " + strings.Join(names, ", ")})
	}
}

// addFailures records each failure as a gap of every provider in the file, because an error does not say whose it is.
func (r *reader) addFailures() {
	for _, schema := range r.schemas {
		if !slices.ContainsFunc(r.Pools, func(pool *model.Pool) bool { return pool.Schema == schema }) {
			continue
		}
		for _, failure := range r.failures {
			r.Gaps = append(r.Gaps, Gap{model.SourceID{Provider: schema.Provider, Scope: model.EveryScope}, failure})
		}
	}
}

// errorIn is the code and message of an error body, flat or nested, or "" for any other reply.
func errorIn(reply gjson.Result) string {
	if nested := reply.Get("error"); nested.IsObject() {
		reply = nested
	}
	code := cmp.Or(reply.Get("Code").String(), reply.Get("status").Str, reply.Get("code").String())
	message := cmp.Or(reply.Get("Message").Str, reply.Get("message").Str)
	if code == "" || message == "" {
		return ""
	}
	// An error about a signature may go on to quote the signed request, token included.
	message, _, _ = strings.Cut(message, "string to sign")
	return code + ": " + message
}
