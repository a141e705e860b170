package app

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"pooldeck/internal/textfile"
	"pooldeck/model"
	"pooldeck/model/snapshot"
	"pooldeck/providers"
	"pooldeck/providers/saved"
)

// maxSaved bounds a file given to --from or --since.
const maxSaved = 256 << 20

// openSaved serves the pools of the --from files in place of the clouds'.
func (a *App) openSaved(names []string) (*providers.Hub, error) {
	var files saved.File
	for _, path := range a.options.From {
		file, err := a.ReadSaved(path)
		if err != nil {
			return nil, err
		}
		files.Pools = append(files.Pools, file.Pools...)
		files.Gaps = append(files.Gaps, file.Gaps...)
	}
	hub := providers.NewHub(saved.Providers(a.providers, files), names)
	hub.Named = false
	hub.Offline = true
	return hub, nil
}

// ReadSaved returns the part of a file that the flags select, and says which lines it skipped.
func (a *App) ReadSaved(path string) (saved.File, error) {
	text, err := textfile.Read(path, a.options.Stdin, maxSaved)
	if err != nil {
		return saved.File{}, err
	}
	name := textfile.Name(path)
	file, err := saved.Read(text, a.providers)
	if err != nil {
		return saved.File{}, fmt.Errorf("%s %w", name, err)
	}
	for _, skipped := range file.Skipped {
		a.options.Notify(name + ": " + skipped)
	}
	for i := range file.Gaps {
		file.Gaps[i].Cause = name + " " + file.Gaps[i].Cause
	}
	file.Pools = slices.DeleteFunc(file.Pools, func(pool *model.Pool) bool { return !a.flagsSelect(pool) })
	return file, nil
}

// flagsSelect reports whether the flags would have selected a saved pool from its cloud.
func (a *App) flagsSelect(pool *model.Pool) bool {
	cloud, _ := a.Clouds.Find(pool.Provider) // one of them has read the pool
	names, scopes, regions := a.options.Providers, a.options.Scopes[cloud.Vendor], a.options.Regions
	inRegion := func(region string) bool { return model.InRegion(pool.Location, region) }

	providerFits := len(names) == 0 || slices.Contains(names, pool.Provider)
	scopeFits := len(scopes) == 0 || slices.Contains(scopes, pool.Scope) || slices.Contains(scopes, model.EveryScope)
	regionFits := len(regions) == 0 || slices.ContainsFunc(regions, inRegion)
	return providerFits && scopeFits && regionFits
}

// ReadTemplate reads the description of a new pool from a file.
func ReadTemplate(path string, stdin io.Reader, schema *model.Schema) (*model.Pool, error) {
	text, err := textfile.Read(path, stdin, textfile.Small)
	if err != nil {
		return nil, err
	}
	name := textfile.Name(path)
	description, err := snapshot.Describe(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if description.Provider != "" && !strings.EqualFold(description.Provider, schema.Provider) {
		return nil, fmt.Errorf("%s describes a pool on %s, not on %s", name, description.Provider, schema.Provider)
	}
	template, checked := providers.Describe(schema, description.Settings, description.Saved)
	if checked.Refused() {
		return nil, fmt.Errorf("%s: %s", name, checked.Refusals())
	}
	return template, nil
}
